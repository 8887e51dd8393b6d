#pragma once

#include <string>

#include "models/dpu/dpu.hpp"
#include "toolchain/assembler/assembler.hpp"

namespace pimgc::test {

/// Assembles a program and runs it to its end.
struct AssemblyRun {
  explicit AssemblyRun(const std::string& source, const toolchain::AssemblyOptions& options = {})
      : dpu(options.machine) {
    dpu.load(toolchain::assemble(source, options));
    stop = dpu.launch();
  }

  uint32_t word(uint32_t address) const { return dpu.wram().read_as<uint32_t>(address); }
  const dpu::SlotCycles& slots() const { return dpu.counters().slots; }

  dpu::Dpu dpu;
  dpu::Stop stop;
};

/// Source that starts `tasklets` tasklets, each of which goes on with what follows.
inline std::string boot(unsigned tasklets) {
  return "jeq id, " + std::to_string(tasklets - 1) + ", .Lbooted; boot id, 1; .Lbooted:\n";
}

}  // namespace pimgc::test
