#pragma once

#include <string>
#include <vector>

#include "models/dpu/machine.hpp"

namespace pimgc::cli {

/// The ELF in a file, or the one that it assembles to if it is named .s, .S or .asm.
/// Each of `definitions` is NAME=NUMBER, and replaces the value of a `.set`.
std::string read_program_file(const std::string& path, const dpu::Machine& machine = {},
                              const std::vector<std::string>& definitions = {});

}  // namespace pimgc::cli
