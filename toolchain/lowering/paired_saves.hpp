#pragma once

#include "toolchain/lowering/function.hpp"

namespace pimgc::toolchain {

/// Saves and restores callee-saved registers two at a time, with `sd` and `ld`. RV32's slots are
/// misaligned for that, so they are dealt out again; a frame that is at all unusual is left alone.
void pair_saves(Function& function);

}  // namespace pimgc::toolchain
