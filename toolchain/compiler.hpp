// C or C++ to a DPU executable: clang, then the lowering, then the assembler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/dpu/machine.hpp"
#include "toolchain/lowering/lower.hpp"

namespace pimgc::toolchain {

struct CompileOptions {
  std::vector<std::string> clang_arguments;  ///< After the target's own, so they may override -Os.
  LoweringOptions lowering;
  dpu::Machine machine;
};

struct Compilation {
  std::string elf;
  std::string warnings;
  std::vector<std::string> files_read;
};

/// A file ending in `.c` is C, and any other C++. Throws InputError.
Compilation compile(const std::filesystem::path& source, const CompileOptions& options);

}  // namespace pimgc::toolchain
