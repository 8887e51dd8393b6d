#pragma once

#include <string>

#include "models/dpu/program.hpp"

namespace pimgc::toolchain {

/// The program as an executable in the vendor's ELF format.
std::string write_elf(const dpu::Program& program);

}  // namespace pimgc::toolchain
