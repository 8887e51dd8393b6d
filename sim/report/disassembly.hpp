#pragma once

#include <string>

#include "models/dpu/program.hpp"

namespace pimgc {

/// The program's code as assembly, with its labels and marks. It assembles to the same words.
std::string disassembly(const dpu::Program& program);

}  // namespace pimgc
