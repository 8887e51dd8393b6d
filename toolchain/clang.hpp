// Stock clang, used for its front end, optimiser and register allocator.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pimgc::toolchain {

/// The argument that gives a program its `line` marks.
inline constexpr const char* kWithLines = "-gline-tables-only";

/// $PIMGC_CLANG, or else clang 19, or else the newest usable clang on the PATH.
std::filesystem::path find_clang();

/// What makes clang emit only what the lowering maps.
std::vector<std::string> target_arguments(bool is_cxx);

struct ClangOutput {
  std::string assembly;
  std::string warnings;
  std::vector<std::string> files_read;
};

/// Compiles to RV32 assembly. Throws InputError with clang's own message.
ClangOutput run_clang(const std::filesystem::path& source,
                      const std::vector<std::string>& arguments);

}  // namespace pimgc::toolchain
