#pragma once

#include <limits>

#include "models/dpu/fast/lanes.hpp"

namespace pimgc::dpu::fast {

/// The run queue, in two parts that need no sorting while tasklets only compute. A tasklet that
/// waits just for the revolver is ready later than all that issued before it, so those form a
/// ring. The others sleep in a sorted list. A sleeper joined the queue before any member of the
/// ring that is ready in the same cycle, so it goes first.
class Rotation {
 public:
  /// Empties the core's queue, until `write_back`.
  Rotation(Core& core, Lanes& lanes) {
    const Cycles ready_if_issued_now = core.now + core.machine.pipeline.revolver_cycles;
    while (!core.queue.empty()) {
      Lane& lane = lanes.of(core.queue.pop());
      lane.ready_at = lane.tasklet().ready_at;
      if (lane.ready_at < ready_if_issued_now) {
        push_front(lane);
        move_to_back(lane);
      } else {
        add_sleeper(lane);
      }
    }
  }

  /// Makes the lane that issues next the ring's front. Some tasklet must be running.
  Lane& choose_front() {
    if (back_ == nullptr || front().ready_at >= next_wake_) push_front(pop_sleeper());
    return front();
  }

  Lane& front() const { return *back_->next; }
  void move_to_back(Lane& old_front) { back_ = &old_front; }
  void put_front_to_sleep() { add_sleeper(pop_front()); }
  Cycles next_wake() const { return next_wake_; }

  void write_back(Core& core) {
    const auto enqueue = [&](const Lane& lane) {
      lane.tasklet().ready_at = lane.ready_at;
      core.queue.push(lane.tasklet());
    };
    // The front may have just woken, and must then stay before sleepers that are ready with it.
    choose_front();
    enqueue(pop_front());
    while (first_sleeper_ != nullptr) enqueue(pop_sleeper());
    while (back_ != nullptr) enqueue(pop_front());
  }

 private:
  static constexpr Cycles kNever = std::numeric_limits<Cycles>::max();

  void push_front(Lane& lane) {
    if (back_ == nullptr) {
      back_ = &lane;
    } else {
      lane.next = &front();
    }
    back_->next = &lane;
  }

  Lane& pop_front() {
    Lane& lane = front();
    back_->next = lane.next;
    if (&lane == back_) back_ = nullptr;
    return lane;
  }

  void add_sleeper(Lane& lane) {
    if (first_sleeper_ == nullptr || lane.ready_at < next_wake_) {
      lane.next = first_sleeper_;
      first_sleeper_ = &lane;
      next_wake_ = lane.ready_at;
    } else {
      // The DMA engine serves in order, so the place is nearly always the end.
      Lane* before = last_sleeper_->ready_at <= lane.ready_at ? last_sleeper_ : first_sleeper_;
      while (before->next != nullptr && before->next->ready_at <= lane.ready_at) {
        before = before->next;
      }
      lane.next = before->next;
      before->next = &lane;
    }
    if (lane.next == nullptr) last_sleeper_ = &lane;
  }

  Lane& pop_sleeper() {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): some tasklet is running.
    Lane& lane = *first_sleeper_;
    first_sleeper_ = lane.next;
    next_wake_ = first_sleeper_ == nullptr ? kNever : first_sleeper_->ready_at;
    return lane;
  }

  Lane* back_ = nullptr;  ///< Null if the ring is empty.
  Lane* first_sleeper_ = nullptr;
  Lane* last_sleeper_ = nullptr;
  Cycles next_wake_ = kNever;
};

}  // namespace pimgc::dpu::fast
