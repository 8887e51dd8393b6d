#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "toolchain/compiler.hpp"

namespace pimgc::toolchain {

/// Compiles on demand, and keeps each ELF under a hash of all that went into it: the source,
/// every file that it includes, the options, clang and this toolchain. Safe under parallel runs.
class KernelCache {
 public:
  /// $PIMGC_CACHE, or else `pimgc` in the user's cache folder.
  static std::filesystem::path default_folder();

  explicit KernelCache(std::filesystem::path folder = default_folder())
      : folder_(std::move(folder)) {}

  /// `source` is C++ text. A hit has no warnings and reads no files through clang.
  Compilation get(const std::string& source, const CompileOptions& options) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace pimgc::toolchain
