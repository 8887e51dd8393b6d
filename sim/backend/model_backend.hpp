#pragma once

#include <array>
#include <optional>

#include "sim/run/backend.hpp"
#include "sim/run/heap_watch.hpp"
#include "sim/service/remote_marker.hpp"

namespace pimgc {

/// The simulated DPU. It follows a kernel's marks, so it sees everything at no simulated cost.
class ModelBackend : public Backend, private dpu::Observer {
 public:
  /// `seat` is this DPU's at the marking service, if its collector uses that.
  ModelBackend(const Config& config, const HeapMap& map, const Probes& probes, service::Seat* seat);

  dpu::Memory& wram() override { return dpu_.wram(); }
  dpu::Memory& mram() override { return dpu_.mram(); }
  void load(const Kernel& kernel) override;
  void start_mutators() override { phases_.start_mutators(); }
  dpu::Stop launch() override { return dpu_.launch(*this); }
  std::string describe_tasklets() const override { return dpu_.describe_tasklets(); }
  Measured measure(const Ending& ending, const Json& config, std::string_view elf) override;

 private:
  void on_mark(uint32_t tasklet, const dpu::Mark& mark) override;
  void on_progress() override;
  std::optional<dpu::Cycles> alarm() const override;
  void on_alarm() override;

  void on_moment(uint32_t tasklet, std::string_view moment);
  void note_start(uint32_t tasklet);
  void note_end(uint32_t tasklet, CollectionRecord record) const;
  void note_served(uint32_t tasklet);
  dpu::DmaCounts dma_in_heap_of(uint32_t tasklet) const;

  const Config& config_;
  const HeapMap& map_;
  const Probes& probes_;
  dpu::Dpu dpu_;
  PhaseLog phases_;
  HeapWatch watch_;
  std::optional<service::RemoteMarker> marker_;
  std::array<CollectionRecord, dpu::kMaxTasklets> starts_;  ///< By heap.
  std::vector<dpu::Cycles> latencies_;
  bool used_team_ = false;
};

}  // namespace pimgc
