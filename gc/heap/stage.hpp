#pragma once

#include "gc/heap/nursery.hpp"

namespace gc {

/// The WRAM above the nursery stands for the next bytes of the old space. Survivors are gathered
/// there at their final places, and leave together in DMAs of 2,048 bytes. A block may leave before
/// all its objects are in; each looks after it has been gathered, and follows alone if it missed.
class Stage {
 public:
  /// Call before each minor collection.
  static void open() {
    const uint32_t start = heap().young.start + launch.young_bytes;
    flushed_ = heap().old.top;
    shift_ = start - flushed_;
    end_ = flushed_ + (build::wram_bytes - start);
    safe_end_ = end_ - kLargestGathered;
    lead_ = max(lead_ - (lead_ / 8), kLeastLead);
    set_tripwire();
  }

  [[gnu::always_inline]] static void promote(Ref young, Header header, uint32_t bytes) {
    const Ref old = nursery::head(young).forwarding;
    if (bytes > kLargestGathered || old >= tripwire_) [[unlikely]] {
      if (bytes > kLargestGathered || old >= safe_end_) return promote_alone(young, bytes);
      flush_a_block(old);
    }
    const uint32_t place = old + shift_;
    wram<Head>(place) = {global_header(header), old};
    copy_fields(young, place, bytes);
    if (option::overlap && old < flushed_) [[unlikely]] {
      follow_alone(old, bytes);
    }
  }

  /// Every worker calls this when all have finished promoting.
  [[gnu::always_inline]] static void flush(uint32_t worker) {
    const uint32_t end = min(heap().old.top, end_);
    for (uint32_t old = flushed_ + (worker * dma::kMaxBytes); old < end;
         old += build::workers * dma::kMaxBytes) {
      dma::write_all<"object_copy">(old, old + shift_, min(end - old, dma::kMaxBytes));
    }
  }

  /// After the flush, whose bytes these replace.
  static void promote_postponed() {
    step<"promote">();
    for (; postponed_ != 0; postponed_ = wram<Postponed>(postponed_).next) {
      const Ref young = wram<Postponed>(postponed_).young;
      nursery::promote(young, size_of(nursery::head(young).header));
    }
  }

 private:
  /// Copying more within WRAM takes longer than a DMA of its own.
  static constexpr uint32_t kLargestGathered = kMaxClassBytes;

  static constexpr uint32_t kLeastLead = 3 * dma::kMaxBytes / 2;
  static constexpr uint32_t kLeadForAMiss = 48;

  /// Lies where its object would.
  struct Postponed {
    Ref young;
    uint32_t next;
  };

  [[gnu::always_inline]] static void set_tripwire() {
    tripwire_ = option::overlap ? min(flushed_ + lead_, safe_end_) : safe_end_;
  }

  /// Unless another worker has just done so.
  [[gnu::always_inline]] static void flush_a_block(Ref old) {
    Ref block = 0;
    {
      const Lock<Locks::RememberedSet, kManyWorkers> lock;
      if (old < tripwire_) return;
      block = flushed_;
      flushed_ = block + dma::kMaxBytes;
      set_tripwire();
    }
    dma::write_all<"object_copy">(block, block + shift_, dma::kMaxBytes);
  }

  /// For an object that has missed its block's flush.
  [[gnu::always_inline]] static void follow_alone(Ref old, uint32_t bytes) {
    {
      const Lock<Locks::RememberedSet, kManyWorkers> lock;
      lead_ += kLeadForAMiss;
      set_tripwire();
    }
    dma::write_all<"object_copy">(old, old + shift_, bytes);
  }

  /// One that starts on the stage must wait for the flush, which would overwrite it.
  [[gnu::always_inline]] static void promote_alone(Ref young, uint32_t bytes) {
    const Ref old = nursery::head(young).forwarding;
    if (old >= end_) return nursery::promote(young, bytes);
    const Lock<Locks::Allocation, kManyWorkers> lock;
    wram<Postponed>(old + shift_) = {young, postponed_};
    postponed_ = old + shift_;
  }

  /// Unrolled, at three instructions for 8 bytes.
  template <uint32_t kOffset = sizeof(Head)>
  [[gnu::always_inline]] static void copy_fields(uint32_t from, uint32_t to, uint32_t bytes) {
    if constexpr (kOffset < kLargestGathered) {
      if (bytes <= kOffset) return;
      copy_pair<kOffset>(from, to);
      copy_fields<kOffset + 8>(from, to, bytes);
    }
  }

  static inline volatile Ref flushed_;
  /// A block leaves early once an object this far past its start is in. Misses make it longer.
  static inline uint32_t lead_;
  static inline volatile Ref tripwire_;  ///< An object that starts below it is simply gathered.
  static inline Ref end_;
  static inline Ref safe_end_;  ///< An object that starts below it also ends on the stage.
  static inline uint32_t shift_;
  static inline uint32_t postponed_;
};

}  // namespace gc
