#pragma once

#include "toolchain/lowering/flow.hpp"

namespace pimgc::toolchain {

/// Folds constants, drops unused results, and fuses neighbours into the DPU's richer forms.
void optimise(Function& function, const ArgumentUse& argument_use);

/// A mark belongs to the instruction after it. Where other paths join at that instruction, this
/// gives the mark one of its own.
void anchor_marks(Function& function);

}  // namespace pimgc::toolchain
