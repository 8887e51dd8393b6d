#pragma once

#include <array>
#include <cstdint>

#include "models/dpu/fast/moment.hpp"

namespace pimgc::dpu::fast {

/// The running tasklets that are outside the rotation, in the order in which they will be ready.
class Sleepers {
 public:
  /// Never, if there is none.
  Moment next() const { return ring_[head_]; }
  void pop() { ring_[head_++] = {}; }
  void clear() {
    while (head_ != tail_) pop();
    latest_ = {0, 0};
  }

  void push(Moment ready) {
    // The DMA engine serves in order, so the place is nearly always the end.
    if (latest_ < ready) [[likely]] {
      ring_[tail_++] = latest_ = ready;
      return;
    }
    uint8_t place = tail_++;
    for (; place != head_ && ready < ring_[before(place)]; --place) {
      ring_[place] = ring_[before(place)];
    }
    ring_[place] = ready;
  }

 private:
  static uint8_t before(uint8_t place) { return place - 1; }

  /// Its indices wrap by themselves.
  std::array<Moment, 256> ring_;
  Moment latest_{0, 0};
  uint8_t head_ = 0;
  uint8_t tail_ = 0;
};

}  // namespace pimgc::dpu::fast
