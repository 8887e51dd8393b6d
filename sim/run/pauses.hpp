// What a result says of pauses and other durations.
#pragma once

#include <vector>

#include "models/dpu/tracer.hpp"
#include "sim/config/json.hpp"

namespace pimgc {

/// One heap's, in order.
using Pauses = std::vector<dpu::Window>;

/// The nearest-rank percentile of sorted values, so always one of them; 0 if there are none.
dpu::Cycles percentile(const std::vector<dpu::Cycles>& sorted, size_t per_thousand);

Json describe_pauses(const std::vector<Pauses>& by_heap);

Json describe_latencies(std::vector<dpu::Cycles> latencies);

/// The least share of any `window` cycles of a run of `total` that lies outside the pauses.
double minimum_utilisation(const Pauses& pauses, dpu::Cycles window, dpu::Cycles total);

/// That of the worst heap, for windows from 10 us up to the run's length.
Json describe_utilisation(const std::vector<Pauses>& by_heap, const dpu::Machine& machine,
                          dpu::Cycles total);

}  // namespace pimgc
