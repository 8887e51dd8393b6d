// The main job: from a config to its result.
#pragma once

#include "sim/config/config.hpp"
#include "sim/run/monitor.hpp"

namespace pimgc {

/// Compiles the kernel if need be, and runs it. A run that fails still has a result, whose
/// `status` says so; bad input throws InputError.
Json simulate(const Config& config, const ProgressReport& progress = {});

}  // namespace pimgc
