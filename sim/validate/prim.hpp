// Whole kernels of the PrIM benchmarks, from a user's folder of the vendor compiler's binaries.
#pragma once

#include <string>
#include <vector>

#include "sim/validate/bench.hpp"

namespace pimgc::validate {

std::vector<std::string> prim_kernels();

/// Milliseconds as the host would time them, launches included.
double measure_prim(const Bench& bench, const Json& row);

}  // namespace pimgc::validate
