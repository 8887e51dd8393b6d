#pragma once

#include <vector>

#include "sim/run/backend.hpp"

namespace pimgc {

/// The result of several DPUs: sums of counts and cycles, the longest time, percentiles over all
/// of them, and each one's own result under `dpus`.
Json combine(const std::vector<Measured>& dpus, const Json& config);

}  // namespace pimgc
