#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "models/dpu/program.hpp"

namespace pimgc::toolchain {

struct AssemblyOptions {
  std::string name = "assembly";             ///< For messages.
  std::map<std::string, int64_t> constants;  ///< Replace the values of the source's `.set` lines.
  dpu::Machine machine;                      ///< Whose WRAM the stacks share out.
};

/// Assembles and links one source; docs/toolchain.md lists the directives. Throws InputError with
/// the line and the cause.
dpu::Program assemble(std::string_view source, const AssemblyOptions& options = {});

}  // namespace pimgc::toolchain
