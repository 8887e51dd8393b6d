#include "sim/run/monitor.hpp"

#include <fmt/core.h>

#include <utility>

namespace pimgc {

Monitor::Monitor(dpu::Dpu& dpu, const HeapMap& map, bool verify, ProgressReport progress)
    : dpu_(dpu),
      heap_(map, dpu.wram(), dpu.mram()),
      phases_(dpu, map.mutators),
      progress_(std::move(progress)) {
  if (verify) verifier_.emplace(map, dpu.wram(), dpu.mram());
}

void Monitor::on_mark(uint32_t tasklet, const dpu::Mark& mark) {
  try {
    if (mark.kind == "step") phases_.enter_step(tasklet, mark.name);
    if (mark.kind == "phase") phases_.enter_phase(tasklet, mark.name);
    if (mark.kind == "collection") begin_collection(tasklet, mark.name);
    if (mark.kind == "collected") end_collection(tasklet);
  } catch (const HeapError& error) {
    throw HeapError(fmt::format("{} collection {}: {}", is_major_ ? "major" : "minor",
                                is_major_ ? counts_.major : counts_.minor, error.what()));
  }
}

void Monitor::on_progress() {
  if (progress_) progress_(dpu_.machine().seconds(dpu_.now()), counts_.minor + counts_.major);
}

void Monitor::begin_collection(uint32_t tasklet, const std::string& kind) {
  if (std::exchange(is_collecting_, true)) throw HeapError("another collection began inside it");
  is_major_ = kind == "major";
  ++(is_major_ ? counts_.major : counts_.minor);
  phases_.enter_phase(tasklet, kind);
  old_top_before_ = heap_.spaces().old.top;
  if (verifier_) verifier_->before_collection(is_major_);
}

void Monitor::end_collection(uint32_t tasklet) {
  if (!std::exchange(is_collecting_, false)) throw HeapError("it ended twice");
  phases_.enter_step(tasklet, "finish");
  if (verifier_) {
    verifier_->after_collection();
    ++counts_.verified;
  }
  const gc::Heap spaces = heap_.spaces();
  if (is_major_) {
    counts_.live = heap_.count_objects(spaces.young.start, spaces.young.top) +
                   heap_.count_objects(spaces.old.start, spaces.old.top);
  } else {
    counts_.promoted += heap_.count_objects(old_top_before_, spaces.old.top);
  }
}

}  // namespace pimgc
