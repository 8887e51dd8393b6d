#include "models/dpu/fast/native/compiler.hpp"

#ifdef __x86_64__

#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

#include "models/dpu/alu.hpp"
#include "models/dpu/fast/native/x86_writer.hpp"

namespace pimgc::dpu::fast::native {
namespace {

using namespace Xbyak::util;  // For the names of the registers.
using Step = X86Writer::Step;

bool always_jumps(const isa::Instruction& instruction) {
  return instruction.op == isa::Op::Call ||
         (instruction.suffix == isa::Suffix::Jump && instruction.condition == isa::Condition::True);
}

/// The carry must be exact wherever a block can be left.
void find_live_carries(std::span<Step> steps) {
  bool is_live = true;
  for (size_t i = steps.size(); i-- > 0;) {
    const Operation& operation = *steps[i].operation;
    const Op op = operation.instruction.op;
    steps[i].is_carry_live = is_live || X86Writer::jumps_on_condition(operation);
    is_live = (steps[i].is_carry_live && !sets_carry(op)) || X86Writer::has_checks(operation) ||
              is_among(op, {Op::Addc, Op::Subc, Op::Rsubc});
  }
}

/// A block is entered at its first operation, with that in rax. It runs on past jumps that are not
/// taken, and finds every other block through `by_pc`, so none depends on another.
class X86Compiler : public Compiler {
 public:
  X86Compiler(const Context& context, size_t capacity_bytes)
      : context_(context),
        capacity_(capacity_bytes),
        x_(capacity_bytes, context),
        // The counters lie within reach of the code, but in pages of their own, since a store near
        // code makes the host fetch that again.
        counters_(x_.getCode<uint64_t*>(), capacity_bytes / kBytesForEachCounter) {
    x_.setSize(counters_.size_bytes() + kPageBytes);
    write_entry_and_exit();
    x_.write_routines();
  }

  Run run() const override { return run_; }
  const void* exit() const override { return exit_; }
  bool is_full() const override {
    return x_.getSize() + kMaxStepBytes * Stretch::kLongest > capacity_ ||
           counted_.size() + 2 * Stretch::kLongest > counters_.size();
  }

  Block compile(std::span<const Operation> operations) override {
    uint32_t length = 0;
    while (length < operations.size() && can_compile(operations[length])) {
      if (always_jumps(operations[length++].instruction)) break;
    }
    if (length == 0) return {};
    x_.align(16);
    const Block block{x_.getCurr(), length};
    write_block(operations.first(length));
    return block;
  }

  void hand_in_counts(RunCounts& counts) override {
    for (size_t i = 0; i < counted_.size(); ++i) {
      if (counters_[i] == 0) continue;
      counts.add(counted_[i].first, counted_[i].length, std::exchange(counters_[i], 0));
    }
  }

 private:
  static constexpr size_t kMaxMarks = 4;
  static constexpr size_t kMaxStepBytes = 768;
  static constexpr size_t kBytesForEachCounter = 64;
  static constexpr size_t kPageBytes = 4096;

  /// What a block has run so far, but for the replays of its first operation.
  struct Tally {
    uint32_t instructions = 0;
    uint32_t replays = 0;
    uint32_t spins = 0;
    uint32_t entries = 1;
  };

  /// The sites whose runs one counter counts.
  struct Counted {
    Site first;
    uint32_t length;
  };

  static bool can_compile(const Operation& operation) {
    const Actions* actions = operation.actions;
    return X86Writer::can_write(operation) &&
           (actions == nullptr || actions->nonzero.size() + operation.recordings <= kMaxMarks);
  }

  static Xbyak::Address word_of_sprint(size_t offset) {
    return dword[X86Writer::in_sprint(offset)];
  }

  void write_entry_and_exit() {
    const auto pointer = [&](size_t offset) { return qword[X86Writer::in_sprint(offset)]; };
    run_ = x_.getCurr<Run>();
    x_.push(X86Writer::kSettled.cvt64());
    x_.mov(rax, rsi);
    x_.sub(X86Writer::kSprint, -X86Writer::kSprintBias);
    x_.mov(X86Writer::kJournal, pointer(offsetof(Sprint, journal_end)));
    x_.mov(X86Writer::kWram, pointer(offsetof(Sprint, wram)));
    x_.mov(X86Writer::kLastUses, pointer(offsetof(Sprint, last_uses)));
    x_.mov(X86Writer::kClock, word_of_sprint(offsetof(Sprint, clock)));
    x_.mov(X86Writer::kSettled, word_of_sprint(offsetof(Sprint, settled)));
    x_.movzx(X86Writer::kResult, x_.zero_flag());
    x_.xor_(X86Writer::kResult, 1);
    enter_operation();

    const auto write_exit = [&](bool is_declined) {
      const void* start = x_.getCurr();
      x_.mov(edx, is_declined ? 1 : 0);
      x_.mov(word_of_sprint(offsetof(Sprint, clock)), X86Writer::kClock);
      x_.mov(pointer(offsetof(Sprint, journal_end)), X86Writer::kJournal);
      x_.test(X86Writer::kResult, X86Writer::kResult);
      x_.setz(x_.zero_flag());
      x_.pop(X86Writer::kSettled.cvt64());
      x_.ret();
      return start;
    };
    exit_ = write_exit(false);
    declined_exit_ = write_exit(true);
  }

  void write_block(std::span<const Operation> block) {
    std::vector<Step> steps(block.size());
    std::vector<Tally> tallies;
    Tally tally;
    for (size_t i = 0; i < block.size(); ++i) {
      const Operation& operation = block[i];
      if (i > 0 && operation.conflicts_after(block[i - 1].writes)) {
        tally.replays += context_.replay_turns;
      }
      steps[i].operation = &operation;
      steps[i].turns_before = tally.instructions++ + tally.replays;
      steps[i].entries_before = tally.entries;
      tally.entries += entries_of(operation.shape.op);
      tally.spins += operation.spins ? 1 : 0;
      tallies.push_back(tally);
    }
    find_live_carries(steps);

    x_.begin_block();
    x_.cmp(X86Writer::kClock, word_of_sprint(offsetof(Sprint, limit)));
    x_.jae(exit_);
    count_first_replays(block.front(), 1);
    for (Step& step : steps) x_.write_step(step);
    write_end(block.back(), tally);
    write_side_exits(steps, tallies);
  }

  /// The exits that are often taken come first, so that they share the host's cache lines.
  void write_side_exits(std::span<Step> steps, std::span<const Tally> tallies) {
    for (size_t i = 0; i < steps.size(); ++i) {
      const Operation& operation = *steps[i].operation;
      if (!X86Writer::jumps_on_condition(operation)) continue;
      x_.L(steps[i].taken);
      leave_after(operation, tallies[i]);
      go_to(operation.instruction.target);
    }
    for (Step& step : steps) x_.write_detours(step);
    for (size_t i = 0; i < steps.size(); ++i) {
      const Operation& operation = *steps[i].operation;
      if (!X86Writer::has_checks(operation)) continue;
      x_.L(steps[i].declined);
      i > 0 ? leave_after(*steps[i - 1].operation, tallies[i - 1])
            : count_first_replays(operation, -1);
      x_.mov(rax, reinterpret_cast<uintptr_t>(&operation));
      x_.jmp(declined_exit_, X86Writer::T_NEAR);
    }
  }

  /// Only the first operation's predecessor is not known beforehand.
  void count_first_replays(const Operation& operation, int times) {
    if (operation.hazards == 0) return;
    Xbyak::Label counted;
    if (!operation.conflicts_after(0)) {
      x_.test(x_.just_written(), operation.hazards);
      x_.jz(counted);
    }
    const uint32_t turns = times * context_.replay_turns;
    x_.add(X86Writer::kClock, turns * Stamp::kLap);
    x_.add(word_of_sprint(offsetof(Sprint, wasted.replays)), turns);
    x_.L(counted);
  }

  void write_end(const Operation& last, Tally tally) {
    const isa::Instruction& instruction = last.instruction;
    leave_after(last, tally);
    if (instruction.op != isa::Op::Call) {
      return go_to(always_jumps(instruction) ? instruction.target : last.pc + 1);
    }
    x_.mov(rcx, reinterpret_cast<uintptr_t>(context_.by_pc));
    x_.mov(rax, qword[rcx + rax * 8]);
    enter_operation();
  }

  void leave_after(const Operation& last, Tally tally) {
    const Stretch stretch{static_cast<uint16_t>(last.pc + 1 - tally.instructions),
                          static_cast<uint8_t>(tally.instructions),
                          static_cast<uint8_t>(tally.entries)};
    x_.write_stretch(stretch);
    x_.add(X86Writer::kClock, (tally.instructions + tally.replays) * Stamp::kLap);
    if (tally.replays > 0) x_.add(word_of_sprint(offsetof(Sprint, wasted.replays)), tally.replays);
    if (tally.spins > 0) x_.add(word_of_sprint(offsetof(Sprint, wasted.spins)), tally.spins);
    x_.mov(x_.just_written(), last.writes);

    uint64_t& counter = counters_[counted_.size()] = 0;
    counted_.push_back({last.site + 1 - tally.instructions, tally.instructions});
    x_.inc(qword[rip + &counter]);
  }

  void go_to(uint32_t pc) {
    x_.mov(rax, ptr[reinterpret_cast<uint64_t>(context_.by_pc + pc)]);
    if (context_.by_pc[pc]->ends_sprint) return x_.jmp(exit_, X86Writer::T_NEAR);
    enter_operation();
  }

  void enter_operation() { x_.jmp(qword[rax + offsetof(Operation, entry)]); }

  Context context_;
  size_t capacity_;
  X86Writer x_;
  /// Each way out of a block counts how often it is taken.
  std::span<uint64_t> counters_;
  std::vector<Counted> counted_;  ///< By counter.
  Run run_ = nullptr;
  const void* exit_ = nullptr;
  const void* declined_exit_ = nullptr;
};

}  // namespace

std::unique_ptr<Compiler> Compiler::create(const Context& context, size_t capacity_bytes) {
  try {
    return std::make_unique<X86Compiler>(context, capacity_bytes);
  } catch (const Xbyak::Error&) {
    return nullptr;
  }
}

}  // namespace pimgc::dpu::fast::native

#else

auto pimgc::dpu::fast::native::Compiler::create(const Context& /*context*/,
                                                size_t /*capacity_bytes*/)
    -> std::unique_ptr<Compiler> {
  return nullptr;
}

#endif
