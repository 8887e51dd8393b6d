// A kernel is one collector and one workload compiled together.
#pragma once

#include <string>
#include <vector>

#include "models/dpu/program.hpp"
#include "sim/config/config.hpp"

namespace pimgc {

struct Kernel {
  std::string elf;
  dpu::Program program;
  std::string warnings;
};

/// References below this are WRAM addresses.
uint32_t mram_base(const dpu::Machine& machine);

/// The main file: the config's compile-time constants, and then the includes. A workload's numbers
/// are variables that the host sets at launch, under their config keys.
std::string kernel_source(const Config& config);

/// What clang needs to compile that file, besides the target's own arguments.
std::vector<std::string> kernel_arguments();

/// Throws InputError if it does not compile, or does not fit beside its nursery.
Kernel build_kernel(const Config& config);

}  // namespace pimgc
