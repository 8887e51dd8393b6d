#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "sim/heap/message_check.hpp"
#include "sim/heap/verifier.hpp"
#include "sim/run/phase_log.hpp"

namespace pimgc {

struct CollectionCounts {
  uint64_t minor = 0;
  uint64_t major = 0;
  uint64_t verified = 0;
  uint64_t promoted = 0;
  uint64_t messages = 0;
  bool used_team = false;
};

/// Follows a kernel's marks: logs its phases, counts its objects, and verifies its collections
/// and messages. A bad heap ends the run with a HeapError that names which one it was.
class Monitor : public dpu::Observer {
 public:
  Monitor(dpu::Dpu& dpu, const HeapMap& map, bool verify, const Probes& probes);

  void on_mark(uint32_t tasklet, const dpu::Mark& mark) override;
  void on_progress() override;

  PhaseLog& phases() { return phases_; }
  const PhaseLog& phases() const { return phases_; }
  const CollectionCounts& counts() const { return counts_; }
  uint32_t heaps_collected() const;
  /// What each heap held after its last major collection; none unless all have had one.
  std::optional<Census> live() const;

 private:
  struct WatchedHeap {
    explicit WatchedHeap(const HeapView& heap) : view(heap) {}

    HeapView view;
    std::optional<Verifier> verifier;
    std::optional<Census> live;
    uint64_t collection = 0;  ///< The number of the running one among its kind, or 0.
    bool is_major = false;
    bool was_collected = false;
    gc::Heap spaces_before{};
    dpu::Cycles began_at = 0;
    dpu::DmaCounts dma_before;
  };

  void begin_collection(uint32_t tasklet, const std::string& kind);
  void end_collection(uint32_t tasklet);
  void begin_delivery(uint32_t receiver);
  void end_delivery(uint32_t receiver);
  dpu::DmaCounts dma_in_heap_of(uint32_t tasklet) const;
  WatchedHeap& heap_of(uint32_t tasklet);
  uint32_t delivery_address(uint32_t receiver) const;
  /// Null unless the message comes from another heap.
  Verifier* visited_by(uint32_t receiver);

  const dpu::Dpu& dpu_;
  const HeapMap& map_;
  bool verifies_;
  const Probes& probes_;
  PhaseLog phases_;
  WriteLog writes_;
  std::deque<WatchedHeap> heaps_;
  std::array<std::optional<MessageCheck>, dpu::kMaxTasklets> deliveries_;
  CollectionCounts counts_;
};

}  // namespace pimgc
