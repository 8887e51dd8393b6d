// The config keys that belong to no one collector or workload.
#pragma once

#include "models/dpu/parameters.hpp"
#include "sim/config/option.hpp"

namespace pimgc {

Options run_options();
/// For the upmem backend.
Options upmem_options();
/// For a workload that takes batches.
Options batch_options();
/// For a collector that uses the marking service.
Options service_options();

/// `machine.preset`, and then every parameter with its v1A default.
Options machine_options();

/// The options of any run that belong to no plug-in.
Options simulator_options();
/// Every key that a config may hold, those of the shipped collectors and workloads included.
Options all_options();

/// A machine as the keys of a preset.
Json preset_of(dpu::Machine machine);

/// Stores a value that the parameter's option has read.
void assign(const dpu::Parameter& parameter, const Json& value);

}  // namespace pimgc
