#pragma once

#include <array>
#include <cstdint>

#include "models/dpu/tasklet.hpp"

namespace pimgc::dpu {

/// The running tasklets in the order in which they will issue: the one ready first, and among
/// equals the one that joined first. While none leaves or joins, that is a round robin.
class RunQueue {
 public:
  bool empty() const { return size_ == 0; }
  uint32_t size() const { return size_; }
  Tasklet& operator[](uint32_t position) const { return *ring_[(head_ + position) % kCapacity]; }

  Tasklet& pop() {
    --size_;
    return *ring_[head_++ % kCapacity];
  }

  void push(Tasklet& tasklet) {
    uint32_t position = size_++;
    for (; position > 0 && (*this)[position - 1].ready_at > tasklet.ready_at; --position) {
      ring_[(head_ + position) % kCapacity] = &(*this)[position - 1];
    }
    ring_[(head_ + position) % kCapacity] = &tasklet;
  }

 private:
  static constexpr uint32_t kCapacity = 32;
  static_assert(kCapacity >= kMaxTasklets);

  std::array<Tasklet*, kCapacity> ring_{};
  uint32_t head_ = 0;
  uint32_t size_ = 0;
};

}  // namespace pimgc::dpu
