// Control flow and liveness over a whole function, statement by statement.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "toolchain/lowering/function.hpp"

namespace pimgc::toolchain {

/// r0 to r12 carry arguments between a file's own functions; r13 and r23 are lost too.
inline constexpr isa::RegisterSet kArguments = 0x1fff;
inline constexpr isa::RegisterSet kLostInCalls = kArguments | 1U << kScratch | 1U << 23;

/// The argument registers that each known function really reads.
using ArgumentUse = std::map<std::string, isa::RegisterSet>;

class Flow {
 public:
  Flow(const Function& function, const ArgumentUse& argument_use);

  const std::vector<size_t>& successors(size_t index) const { return successors_[index]; }
  isa::RegisterSet live_at_entry() const { return live_before_.empty() ? 0 : live_before_[0]; }
  bool is_live_after(size_t index, uint8_t reg) const {
    return reg < isa::kWorkRegisters && (live_after(index) >> reg & 1) != 0;
  }

 private:
  isa::RegisterSet live_after(size_t index) const;

  std::vector<std::vector<size_t>> successors_;
  std::vector<isa::RegisterSet> live_before_;
};

/// The registers that are sure to lose their values.
isa::RegisterSet overwritten_by(const Statement& statement);

}  // namespace pimgc::toolchain
