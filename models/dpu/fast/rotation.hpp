#pragma once

#include <limits>
#include <utility>

#include "models/dpu/fast/lanes.hpp"

namespace pimgc::dpu::fast {

/// The run queue, in two parts that need no sorting while tasklets only compute. A tasklet that
/// waits just for the revolver is ready later than all that issued before it, so those form a
/// ring. The others sleep in a sorted list. A sleeper joined the queue before any member of the
/// ring that is ready in the same cycle, so it goes first. The ring is never empty.
class Rotation {
 public:
  /// Empties the core's queue, which must hold some tasklet, until `write_back`.
  Rotation(Core& core, Lanes& lanes) : back_(&dequeue(core, lanes)) {
    back_->next = back_;
    const Cycles ready_if_issued_now = core.now + core.machine.pipeline.revolver_cycles;
    while (!core.queue.empty()) {
      Lane& lane = dequeue(core, lanes);
      if (lane.ready_at < ready_if_issued_now) {
        push_front(lane);
        back_ = &lane;
      } else {
        add_sleeper(lane);
      }
    }
  }

  /// The lane that issues next.
  Lane& front() const { return *back_->next; }
  Cycles next_wake() const { return next_wake_; }

  void move_front_to_back() {
    back_ = &front();
    wake_if_due();
  }

  void put_front_to_sleep(Cycles until) {
    Lane& lane = front();
    lane.ready_at = until;
    back_->next = lane.next;
    add_sleeper(lane);
    if (&lane != back_) return wake_if_due();
    back_ = &pop_sleeper();
    back_->next = back_;
  }

  /// The front's convoy joins the one before it, if it can.
  void move_spinners_to_back() {
    Lane& lane = front();
    Lane::Convoy& before = back_->convoy;
    if (back_->ready_at + before.size != lane.ready_at || !lane.spins_like(*back_)) {
      return move_front_to_back();
    }
    (before.size == 1 ? before : before.last->convoy).second = &lane;
    before.last = lane.convoy.size == 1 ? &lane : lane.convoy.last;
    before.size += lane.convoy.size;
    back_->next = lane.next;
    wake_if_due();
  }

  /// Leaves the front with no convoy. The rest of it comes next.
  void detach_front() {
    Lane& lane = front();
    if (lane.convoy.size == 1) return;
    Lane& second = *lane.convoy.second;
    second.convoy.size = std::exchange(lane.convoy.size, 1) - 1;
    second.convoy.last = lane.convoy.last;
    second.ready_at = lane.ready_at + 1;
    second.next = std::exchange(lane.next, &second);
    if (back_ == &lane) back_ = &second;
  }

  void write_back(Core& core) {
    const auto enqueue = [&](const Lane& lane) {
      lane.tasklet().ready_at = lane.ready_at;
      core.queue.push(lane.tasklet());
    };
    // The front may have just woken, and must then stay before sleepers that are ready with it.
    detach_front();
    const Lane* first = &front();
    enqueue(*first);
    while (first_sleeper_ != nullptr) enqueue(pop_sleeper());
    for (back_ = &front(); &front() != first; back_ = &front()) {
      detach_front();
      enqueue(front());
    }
  }

 private:
  static constexpr Cycles kNever = std::numeric_limits<Cycles>::max();

  static Lane& dequeue(Core& core, Lanes& lanes) {
    Lane& lane = lanes.of(core.queue.pop());
    lane.ready_at = lane.tasklet().ready_at;
    return lane;
  }

  void wake_if_due() {
    if (front().ready_at >= next_wake_) push_front(pop_sleeper());
  }

  void push_front(Lane& lane) { lane.next = std::exchange(back_->next, &lane); }

  void add_sleeper(Lane& lane) {
    // The DMA engine serves in order, so the place is nearly always the end.
    if (first_sleeper_ != nullptr && last_sleeper_->ready_at <= lane.ready_at) [[likely]] {
      lane.next = nullptr;
      last_sleeper_ = last_sleeper_->next = &lane;
    } else if (first_sleeper_ == nullptr || lane.ready_at < next_wake_) {
      if (first_sleeper_ == nullptr) last_sleeper_ = &lane;
      lane.next = std::exchange(first_sleeper_, &lane);
      next_wake_ = lane.ready_at;
    } else {
      Lane* before = first_sleeper_;
      while (before->next->ready_at <= lane.ready_at) before = before->next;
      lane.next = std::exchange(before->next, &lane);
    }
  }

  Lane& pop_sleeper() {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): some tasklet is running.
    Lane& lane = *first_sleeper_;
    first_sleeper_ = lane.next;
    next_wake_ = first_sleeper_ == nullptr ? kNever : first_sleeper_->ready_at;
    return lane;
  }

  Lane* back_;
  Lane* first_sleeper_ = nullptr;
  Lane* last_sleeper_ = nullptr;
  Cycles next_wake_ = kNever;
};

}  // namespace pimgc::dpu::fast
