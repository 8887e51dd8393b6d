#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "sim/config/json.hpp"
#include "sim/heap/cycle_check.hpp"
#include "sim/heap/message_check.hpp"
#include "sim/heap/verifier.hpp"
#include "sim/run/probes.hpp"

namespace pimgc {

/// Counts and verifies collections and messages, from a DPU's memories alone. A bad heap gives a
/// HeapError that names which one it was.
class HeapWatch {
 public:
  HeapWatch(const HeapMap& map, const dpu::Memory& wram, dpu::Memory& mram, bool verify);

  void begin_collection(uint32_t tasklet, bool is_major);
  /// The record lacks its times and DMAs.
  CollectionRecord end_collection(uint32_t tasklet);
  /// Of concurrent marking. A cycle that is dropped has no end.
  void begin_cycle();
  CollectionRecord end_cycle();
  void begin_delivery(uint32_t receiver);
  void end_delivery(uint32_t receiver);

  uint64_t collections() const { return minors_ + majors_; }
  uint32_t heaps_collected() const;
  /// `collections`, `objects` but for `allocated`, `verified`, and `marking` or `messages`.
  void add_keys(Json& result) const;

 private:
  struct WatchedHeap {
    explicit WatchedHeap(const HeapView& heap) : view(heap) {}

    HeapView view;
    std::optional<Verifier> verifier;
    std::optional<Census> live;  ///< After its last major collection.
    uint64_t collection = 0;     ///< The number of the running one among its kind, or 0.
    bool is_major = false;
    bool was_collected = false;
    gc::Heap spaces_before{};
  };

  static std::string name_of(const WatchedHeap& heap);
  std::optional<Census> live() const;
  WatchedHeap& heap_of(uint32_t tasklet);
  uint32_t delivery_address(uint32_t receiver) const;
  /// Null unless the message comes from another heap.
  Verifier* visited_by(uint32_t receiver);

  const HeapMap& map_;
  const dpu::Memory& wram_;
  bool verifies_;
  WriteLog writes_;
  std::deque<WatchedHeap> heaps_;
  std::array<std::optional<MessageCheck>, dpu::kMaxTasklets> deliveries_;
  std::optional<CycleCheck> cycle_;
  uint64_t minors_ = 0;
  uint64_t majors_ = 0;
  uint64_t cycles_ = 0;
  uint64_t verified_ = 0;
  uint64_t promoted_ = 0;
  uint64_t messages_ = 0;
  uint64_t floating_bytes_ = 0;
};

}  // namespace pimgc
