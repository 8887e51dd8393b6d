// The host's part in a run: it loads and launches each kernel, and the overlay when one asks.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "sim/run/heap_plan.hpp"
#include "sim/run/monitor.hpp"
#include "sim/run/result.hpp"

namespace pimgc {

class Host {
 public:
  /// Loads the first kernel, which costs no simulated time. Keeps the plan's map up to date.
  Host(dpu::Dpu& dpu, Monitor& monitor, const Config& config, const Programs& programs,
       HeapPlan& plan);

  /// Throws the monitor's HeapError.
  Ending run();

  /// The sum of the kernels'.
  uint32_t checksum() const { return checksum_; }
  /// The sum of the words of each variable named `measures.NAME` in the loaded program.
  std::map<std::string, uint64_t> measures() const;

 private:
  void start_kernel(uint32_t index);
  Ending run_kernel(const Kernel& kernel);
  void replace_program(const Kernel& next, const gc::Launch& launch);
  Ending launch();

  uint32_t address_of(const std::string& symbol) const;
  gc::Outcome outcome() const;

  dpu::Dpu& dpu_;
  Monitor& monitor_;
  const Config& config_;
  const Programs& programs_;
  HeapPlan& plan_;
  uint32_t checksum_ = 0;
};

}  // namespace pimgc
