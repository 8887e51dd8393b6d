#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/backend/sdk_dpu.hpp"
#include "sim/run/backend.hpp"
#include "sim/run/heap_watch.hpp"

namespace pimgc {

/// A real DPU, whose memories are copied to the host at each stop. A plain kernel gives its cycles
/// and a check of its heap. An instrumented one stops around each collection, so every launch lies
/// in one phase, and it counts its own DMAs.
class UpmemBackend : public Backend {
 public:
  UpmemBackend(const Config& config, const HeapMap& map);
  /// One DPU of a set.
  UpmemBackend(const Config& config, const HeapMap& map, const SdkDpu& set, uint32_t dpu);

  /// The whole set has been launched, so this DPU's next `launch` only reports how that ended.
  /// Gives the cycles that it ran.
  dpu::Cycles follow_launch(const SdkDpu& set);

  dpu::Memory& wram() override { return wram_; }
  dpu::Memory& mram() override { return mram_; }
  void publish_mram(uint32_t address, uint32_t bytes) override;
  void load(const Kernel& kernel) override;
  void start_mutators() override { tallies_.clear(); }
  dpu::Stop launch() override;
  void on_stop(const gc::Outcome& outcome) override;
  BusyTime busy_time() override;
  void measure(Result& result) override;

 private:
  void fetch_wram() { wram_.write(0, dpu_.read(dpu::Space::Wram, 0, wram_.size())); }
  void fetch_heap();
  void collect_tallies();
  void follow_collection(gc::Errand errand);

  const Config& config_;
  const HeapMap& map_;
  SdkDpu dpu_;
  dpu::Memory wram_{"WRAM", config_.machine.wram_bytes};
  dpu::Memory mram_{"MRAM", config_.machine.mram_bytes};
  HeapWatch watch_{map_, wram_, mram_, config_.verify};
  const Kernel* kernel_ = nullptr;
  bool is_in_overlay_ = false;
  std::string phase_ = "mutator";
  std::map<std::string, PhaseTotals> phases_;
  std::map<uint32_t, gc::Tally> tallies_;  ///< The kernel's counts at its last stop, by address.
  std::optional<dpu::Stop> followed_;
  dpu::Cycles cycles_ = 0;
  dpu::Cycles loading_cycles_ = 0;
  uint64_t heap_checks_ = 0;
};

}  // namespace pimgc
