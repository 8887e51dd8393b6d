#pragma once

#include <vector>

#include "toolchain/assembler/source.hpp"
#include "toolchain/lowering/function.hpp"

namespace pimgc::toolchain {

/// Appends the DPU statements for one statement of an RV32IM_Zba_Zbb function. They take the
/// most general forms; the peepholes fold constants afterwards. Throws InputError on any
/// register or instruction that has no mapping.
void select(const SourceStatement& rv32, std::vector<Statement>& body);

}  // namespace pimgc::toolchain
