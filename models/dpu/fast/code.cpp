#include "models/dpu/fast/code.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace pimgc::dpu::fast {
namespace {

constexpr uint32_t kLongestBlock = Stretch::kLongest;

/// The room for host code starts with what a collector needs, since thousands of DPUs may be
/// running.
constexpr size_t kLeastCapacity = 1 << 20;
constexpr size_t kGreatestCapacity = 16 << 20;

}  // namespace

Code::Premises Code::Premises::of(const Core& core, uint32_t hot_runs) {
  return {.program = core.loaded,
          .pipeline = core.machine.pipeline,
          .wram_bytes = core.wram.size(),
          .lock_bits = core.machine.lock_bits,
          .iram_instructions = core.machine.iram_instructions,
          .code_size = core.iram.size(),
          .keeps_records = core.keeps_records,
          .hot_runs = hot_runs};
}

Code::Code(Premises premises)
    : premises_(std::move(premises)),
      hot_runs_(premises_.hot_runs),
      by_pc_(premises_.iram_instructions),
      run_counts_(premises_.program->program.sites() + 1),
      by_site_(premises_.program->program.sites()) {}

void Code::serve(Core& core) {
  core_ = &core;
  core.iram.take_overwritten();
  const bool is_as_loaded = core.iram.shares_contents_with(core.loaded->iram);
  if (!is_as_loaded || !is_as_loaded_) follow({0, core.iram.size()});
  is_as_loaded_ = is_as_loaded;
}

void Code::hand_in_counts() {
  if (compiler_ != nullptr) compiler_->hand_in_counts(run_counts_);
  run_counts_.hand_in(core_->counters.executed);
}

Operation& Code::operation_for(uint32_t pc) {
  const auto translate = [&](Operation& operation) -> Operation& {
    operation = Operation(*core_, pc);
    operation.entry = exit_;
    return operation;
  };
  const LoadedInstruction& loaded = core_->iram[pc];
  if (loaded.site < by_site_.size()) {
    Operation& known = by_site_[loaded.site];
    if (known.in_turn == nullptr) translate(known);
    if (known.pc == pc && known.word == loaded.word) return known;
  }
  others_.resize(by_pc_.size());
  return translate(others_[pc]);
}

void Code::follow_iram() {
  const Iram::Range overwritten = core_->iram.take_overwritten();
  if (overwritten.first >= overwritten.end) return;
  is_as_loaded_ = false;
  premises_.code_size = core_->iram.size();
  follow(overwritten);
}

void Code::follow(Iram::Range range) {
  const auto [first, end] = range;
  for (uint32_t pc = first; pc < end; ++pc) by_pc_[pc] = &operation_for(pc);

  // A block may run only while all its operations are in IRAM. Those in `others_` change in place,
  // so their blocks are dropped.
  const uint32_t lowest = first - std::min(first, kLongestBlock);
  const uint32_t top = std::min(end + kLongestBlock, core_->iram.size());
  uint32_t consecutive = 0;
  for (uint32_t pc = top; pc-- > lowest;) {
    Operation& operation = *by_pc_[pc];
    consecutive = pc + 1 < top && by_pc_[pc + 1] == &operation + 1 ? consecutive + 1 : 1;
    if (pc >= end || operation.block == nullptr) continue;
    if (!others_.empty() && &operation == &others_[pc]) {
      drop_block(operation);
    } else {
      operation.entry = consecutive >= operation.block_length ? operation.block : exit_;
    }
  }
}

bool Code::compile(Operation& first) {
  first.runs = 0;
  if (hot_runs_ == 0 || first.entry != exit_) return false;
  if (compiler_ == nullptr || compiler_->is_full()) replace_compiler();
  if (compiler_ == nullptr) return false;
  const uint32_t most = std::min(kLongestBlock, core_->iram.size() - first.pc);
  uint32_t count = 1;
  for (; count < most; ++count) {
    const Operation* next = by_pc_[first.pc + count];
    if (next != &first + count || next->site != first.site + count) break;
  }
  const auto [entry, length] = compiler_->compile({&first, count});
  if (entry == nullptr) return false;
  first.entry = first.block = entry;
  first.block_length = length;
  // The runs of the others were this block's, and are no reason to compile a block from each.
  for (Operation& operation : std::span(&first, length)) operation.runs = 0;
  return true;
}

void Code::replace_compiler() {
  // Code that does not fit even the greatest room is compiled ever more rarely.
  if (capacity_bytes_ == kGreatestCapacity) hot_runs_ *= 4;
  capacity_bytes_ = std::clamp(2 * capacity_bytes_, kLeastCapacity, kGreatestCapacity);
  if (compiler_ != nullptr) compiler_->hand_in_counts(run_counts_);
  const native::Context context{
      .by_pc = by_pc_.data(),
      .wram_bytes = static_cast<uint32_t>(premises_.wram_bytes),
      .lock_bits = static_cast<uint32_t>(premises_.lock_bits),
      .replay_turns = static_cast<uint32_t>(premises_.pipeline.replay_cycles)};
  compiler_ = native::Compiler::create(context, capacity_bytes_);
  if (compiler_ == nullptr) {
    hot_runs_ = 0;
    run_ = run_nothing;
  } else {
    run_ = compiler_->run();
    exit_ = compiler_->exit();
  }
  for (Operation& operation : by_site_) drop_block(operation);
  for (Operation& operation : others_) drop_block(operation);
}

void Code::drop_block(Operation& operation) const {
  operation.entry = exit_;
  operation.block = nullptr;
}

}  // namespace pimgc::dpu::fast
