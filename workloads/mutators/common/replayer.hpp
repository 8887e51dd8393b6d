// Carries out the steps that the host has made of a trace. Fetching them, and the weak table from
// their numbers to addresses, are set aside, so they count as neither mutator nor collector.
#pragma once

#include "gc/runtime/mutator.hpp"
#include "workloads/replay/step.hpp"

namespace workload {

class Replayer {
 public:
  void run() {
    while (take_step()) {
    }
    gc::collect();
  }

 private:
  using Step = replay::Step;
  using Kind = Step::Kind;

  static constexpr uint32_t kBuffered = 32;

  static gc::Ref object_at(uint32_t entry) { return entry == 0 ? 0 : gc::WeakHandle(entry).peek(); }

  bool take_step() {
    gc::begin_aside();
    if (newest_entry_ != 0) note_newest();
    const Step step = next_step();
    const gc::Ref object = step.kind == Kind::Allocate ? 0 : object_at(step.object);
    const gc::Ref other = step.kind == Kind::Store ? object_at(step.other) : 0;
    gc::end_aside();

    switch (step.kind) {
      case Kind::Allocate:
        newest_ = gc::allocate_with_header(step.other, step.number);
        newest_entry_ = step.object;
        break;
      case Kind::Store: gc::store(object, step.number, other); break;
      case Kind::Hold: hold(step.number, object); break;
      case Kind::Move: hold(step.number, stack_[step.other].get()); break;
      case Kind::Read: asm volatile("" : : "r"(gc::load(object, step.number))); break;
      case Kind::Write: gc::store_word(object, step.number, ++writes_); break;
      default: return false;
    }
    return true;
  }

  void note_newest() {
    gc::WeakHandle(newest_entry_).set(newest_);
    newest_entry_ = 0;
  }

  Step next_step() {
    for (;; position_ = 0) {
      if (position_ % kBuffered == 0) {
        gc::dma::read<"replay">(gc::launch.steps.address + (position_ * sizeof(Step)), buffer_);
      }
      const Step step = buffer_[position_++ % kBuffered];
      if (step.kind != Kind::Refill) return step;
      gc::Collector::settle();
      gc::Checkpoint::stop_for(gc::Errand::Steps);
    }
  }

  void hold(uint32_t place, gc::Ref object) {
    if (place < replay::kStackPlaces) {
      stack_[place].set(object);
    } else {
      gc::Handle(place - replay::kStackPlaces).set(object);
    }
  }

  static inline Step buffer_[kBuffered];
  gc::Root stack_[replay::kStackPlaces];
  uint32_t position_ = 0;
  uint32_t writes_ = 0;
  gc::Ref newest_ = 0;
  uint32_t newest_entry_ = 0;
};

inline uint32_t run(uint32_t mutator) {
  if (mutator == 0) Replayer().run();
  return 0;
}

}  // namespace workload
