#pragma once

#include <array>
#include <optional>

#include "sim/run/backend.hpp"
#include "sim/run/collection_log.hpp"
#include "sim/run/device_printer.hpp"
#include "sim/run/heap_watch.hpp"
#include "sim/run/last_write.hpp"
#include "sim/run/record_reader.hpp"
#include "sim/service/remote_marker.hpp"
#include "toolchain/backtrace.hpp"

namespace pimgc {

/// The simulated DPU. It follows a kernel's marks, so it sees everything at no simulated cost.
class ModelBackend : public Backend, private dpu::Observer {
 public:
  /// `seat` is this DPU's at the marking service, if its collector uses that. `last_write` is for a
  /// run that is repeated to explain a failure.
  ModelBackend(const Config& config, const HeapMap& map, const Probes& probes, service::Seat* seat,
               LastWrite* last_write = nullptr);

  dpu::Memory& wram() override { return dpu_.wram(); }
  dpu::Memory& mram() override { return dpu_.mram(); }
  void load(const Kernel& kernel) override;
  void start_mutators() override { phases_.start_mutators(); }
  dpu::Stop launch() override;
  void on_stop(const gc::Outcome& outcome) override;
  BusyTime busy_time() override;
  void wait_until(dpu::Cycles cycle) override;
  std::string describe_tasklets() const override { return dpu_.describe_tasklets(); }
  void measure(Result& result) override;

  /// What a LastWrite must look for, after a HeapError about this word.
  LastWrite::Target target_for(const BadWord& word) const;

 private:
  void on_mark(uint32_t tasklet, const dpu::Mark& mark) override;
  bool needs_whole_state(const dpu::Mark& mark) const override;
  bool needs_executed_counts() const override { return false; }
  void on_progress() override;
  std::optional<dpu::Cycles> alarm() const override;
  void on_alarm() override;

  void on_event(uint32_t tasklet, const KernelMark& event, const dpu::Mark& mark);
  void stop_world(uint32_t tasklet, uint32_t failed_bytes);
  void check_progress(uint32_t failed_bytes);
  void begin_collection(uint32_t tasklet, const std::string& kind);
  void end_collection(uint32_t tasklet);
  void check_reference(uint32_t tasklet, gc::Ref ref, const dpu::Mark& mark);
  void print(uint32_t tasklet, const KernelMark& mark);
  /// The cycle in which the 32-bit counter last had this reading.
  dpu::Cycles cycle_of(uint32_t reading) const;
  void note_served(uint32_t tasklet);
  RecordsByTasklet take_records(uint32_t heap);
  /// Lets them be counted, but not verified.
  void drop_records();
  ActivityCosts split_mutator_phase();

  const Config& config_;
  const HeapMap& map_;
  const Probes& probes_;
  LastWrite* last_write_;
  dpu::Dpu dpu_;
  mutable KernelMarks marks_;  ///< A cache.
  std::optional<toolchain::Backtracer> backtracer_;
  RecordReader records_;
  PhaseLog phases_;
  CollectionLog collections_;
  Witness witness_;
  HeapWatch watch_;
  DevicePrinter printer_;
  ActivityLog activities_;
  const dpu::Program* mutators_program_ = nullptr;  ///< Null while an overlay is loaded.
  std::optional<service::RemoteMarker> marker_;

  MutatorCounts counts_;
  dpu::Cycles idle_cycles_ = 0;  ///< Spent between batches.
  dpu::Cycles longest_wait_ = 0;
  uint64_t allocated_at_pause_ = 0;
  uint32_t futile_pauses_ = 0;
  std::array<std::optional<dpu::Cycles>, dpu::kMaxTasklets> arrivals_;
  std::array<bool, dpu::kMaxTasklets> is_in_own_pause_{};
  std::array<bool, dpu::kMaxTasklets> has_stepped_{};  ///< Since the tasklet began to lead a pause.
  dpu::Cycles last_check_ = 0;  ///< When the heap that a collection is checked against was copied.
  bool has_collected_in_hook_ = false;
  bool used_team_ = false;
  bool is_in_overlay_ = false;
};

}  // namespace pimgc
