#include "models/dpu/fast/engine.hpp"

#include "models/dpu/reference_engine.hpp"

namespace pimgc::dpu::fast {
namespace {

/// Memory changes hands as a program goes on, so no cell stays contended for ever. Finding out
/// again costs a rewind for each cell, which this many instructions make negligible.
constexpr uint64_t kClaimLifetime = 1 << 24;

/// Whether the instruction needs no more than the clock and the queue to be exact.
bool ignores_other_tasklets(const LoadedInstruction& loaded) {
  const isa::Op op = loaded.instruction.op;
  return op >= isa::Op::Boot && op <= isa::Op::TimeCfg && loaded.observed_marks.empty();
}

}  // namespace

Engine::Engine(Core& core)
    : core_(core), code_(translate(core)), lanes_(core, code_), spins_(core) {}

void Engine::run(Observer& observer, Cycles deadline) {
  age_claims();
  spins_.skip_all();
  while (!core_.queue.empty() && core_.now < deadline) {
    if (schedule(deadline) == Reached::Declined) step_in_reference(observer);
  }
  settle();
}

Reached Engine::schedule(Cycles deadline) {
  if (core_.queue.size() == 1) return schedule_alone(core_, lanes_, deadline);
  const uint64_t before = core_.counters.slots.instructions();
  const Reached reached = schedule_together(core_, lanes_, deadline);
  instructions_together_ += core_.counters.slots.instructions() - before;
  return reached;
}

void Engine::step_in_reference(Observer& observer) {
  const LoadedInstruction& loaded = core_.iram[core_.queue[0].pc];
  if (!ignores_other_tasklets(loaded)) settle();
  try {
    step(core_, observer);
  } catch (const Fault&) {
    settle();
    throw;
  }
  if (loaded.spins) spins_.skip_one();
}

/// Makes the whole core what it would be under the reference engine.
void Engine::settle() {
  lanes_.rewind();
  spins_.count();
}

void Engine::age_claims() {
  if (instructions_together_ < kClaimLifetime) return;
  lanes_.forget_claims();
  instructions_together_ = 0;
}

}  // namespace pimgc::dpu::fast
