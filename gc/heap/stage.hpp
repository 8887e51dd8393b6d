#pragma once

#include "gc/heap/nursery.hpp"

namespace gc {

/// The WRAM above the nursery stands for the next bytes of the old space. Survivors are gathered
/// there at their final places, and leave together in DMAs of 2,048 bytes.
class Stage {
 public:
  /// Each worker makes its own.
  Stage() : shift_(start() - first_), end_(first_ + (build::wram_bytes - start())) {}

  /// Call before each minor collection.
  static void open() { first_ = heap().old.top; }

  [[gnu::always_inline]] void promote(Ref young, uint32_t bytes) {
    const Head& head = nursery::head(young);
    const Ref old = head.forwarding;
    if (old >= end_) return nursery::promote(young, bytes);
    if (bytes > kLargestGathered || old + bytes > end_) {
      wram<Postponed>(old + shift_) = {young, postponed_};
      postponed_ = old + shift_;
      return;
    }
    wram<Head>(old + shift_) = {global_header(head.header), 0};
    copy_fields(young, old + shift_, bytes);
  }

  /// Every worker calls this when all have finished promoting.
  void flush(uint32_t worker) const {
    const uint32_t end = min(heap().old.top, end_);
    for (uint32_t old = first_ + (worker * dma::kMaxBytes); old < end;
         old += build::workers * dma::kMaxBytes) {
      dma::write_all<"object_copy">(old, old + shift_, min(end - old, dma::kMaxBytes));
    }
    if (postponed_ == 0) return;
    const Lock<Locks::Allocation, kManyWorkers> lock;
    for (uint32_t next = postponed_; next != 0;) {
      const uint32_t place = next;
      next = wram<Postponed>(place).next;
      wram<Postponed>(place).next = all_postponed_;
      all_postponed_ = place;
    }
  }

  /// After the flush, whose bytes these replace.
  static void promote_postponed() {
    for (; all_postponed_ != 0; all_postponed_ = wram<Postponed>(all_postponed_).next) {
      const Ref young = wram<Postponed>(all_postponed_).young;
      nursery::promote(young, size_of(nursery::head(young).header));
    }
  }

 private:
  /// Copying more within WRAM takes longer than a DMA of its own.
  static constexpr uint32_t kLargestGathered = 128;

  /// Lies where its object would.
  struct Postponed {
    Ref young;
    uint32_t next;
  };

  static uint32_t start() { return heap().young.start + launch.young_bytes; }

  /// Unrolled, at three instructions for 8 bytes.
  template <uint32_t kOffset = sizeof(Head)>
  [[gnu::always_inline]] static void copy_fields(uint32_t from, uint32_t to, uint32_t bytes) {
    if constexpr (kOffset < kLargestGathered) {
      if (bytes <= kOffset) return;
      copy_pair<kOffset>(from, to);
      copy_fields<kOffset + 8>(from, to, bytes);
    }
  }

  static inline Ref first_;
  static inline uint32_t all_postponed_;

  uint32_t shift_;
  Ref end_;
  uint32_t postponed_ = 0;
};

}  // namespace gc
