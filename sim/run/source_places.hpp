// Where in its source a tasklet is.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/dpu/dpu.hpp"
#include "toolchain/backtrace.hpp"

namespace pimgc {

/// The line and the call stack of a tasklet that is about to pass a mark, as lines of a message.
std::string stack_at_mark(const dpu::Dpu& dpu, uint32_t tasklet, const dpu::Mark& mark);

/// The same for the instruction that faulted. It is empty if none did.
std::string stack_at_fault(const dpu::Dpu& dpu, const dpu::Stop& stop);

/// The innermost function of a call stack that is the workload's, with its line.
std::string workload_function(const std::vector<toolchain::SourceFrame>& frames);

/// Whether the workload's own code, and not the runtime for it, issues a DMA to MRAM.
bool workload_writes_mram(const dpu::Program& program);

}  // namespace pimgc
