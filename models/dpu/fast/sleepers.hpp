#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/dpu/fast/moment.hpp"

namespace pimgc::dpu::fast {

/// The running tasklets that are outside the rotation, in the order in which they will be ready.
class Sleepers {
 public:
  Sleepers() { clear(); }
  Sleepers(const Sleepers&) = delete;
  Sleepers& operator=(const Sleepers&) = delete;

  void clear() {
    first_ = end_ = &queue_[1];
    *end_ = {};
  }

  /// Never, if there is none.
  Moment next() const { return *first_; }
  void pop() { ++first_; }

  void push(Moment ready) {
    if (end_ == &queue_.back()) [[unlikely]] {
      end_ = std::copy(first_, end_, &queue_[1]);
      first_ = &queue_[1];
    }
    Moment* place = end_++;
    *end_ = {};
    // The DMA engine serves in order, so the place is nearly always the end.
    while (ready < place[-1] && place != first_) [[unlikely]] {
      *place = place[-1];
      --place;
    }
    *place = ready;
  }

 private:
  Moment* first_ = nullptr;
  Moment* end_ = nullptr;  ///< It points to never.
  /// The sleepers drift towards its end, and are then moved back. They never take its first place,
  /// so that `push` can always look one place back.
  std::array<Moment, 512> queue_;
};

}  // namespace pimgc::dpu::fast
