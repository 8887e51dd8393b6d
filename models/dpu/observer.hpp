#pragma once

#include <cstdint>
#include <optional>

#include "models/dpu/program.hpp"

namespace pimgc::dpu {

/// Watches a run at no simulated cost. During a call the DPU's memories, counters and clock are
/// exact, and may be read. An exception ends the run.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// `tasklet` is about to issue the marked instruction.
  virtual void on_mark(uint32_t /*tasklet*/, const Mark& /*mark*/) {}
  /// The fast engine takes microseconds to make the whole DPU exact. If this gives false, the call
  /// costs far less, but `on_mark` may read only the clock, the counts of DMAs, MRAM and the marked
  /// tasklet's registers. If it then throws, the rest of the DPU's state is lost.
  virtual bool needs_whole_state(const Mark& /*mark*/) const { return true; }
  /// If this gives false, Counters::executed and Dpu::events may be exact only after the launch,
  /// which makes each call cheaper.
  virtual bool needs_executed_counts() const { return true; }
  /// Called every few million cycles.
  virtual void on_progress() {}

  /// `on_alarm` is called before the first instruction from this cycle on, and may change the
  /// DPU's memories. While an alarm is set, a DPU that only waits is not in deadlock.
  virtual std::optional<Cycles> alarm() const { return std::nullopt; }
  virtual void on_alarm() {}
};

}  // namespace pimgc::dpu
