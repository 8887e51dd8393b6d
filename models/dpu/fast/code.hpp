#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/dpu/fast/native/compiler.hpp"
#include "models/dpu/fast/operation.hpp"

namespace pimgc::dpu::fast {

/// An Operation for each instruction in IRAM, and host code for those that are hot. An overlay
/// keeps both while it is not loaded, so that loading it again costs little. Once it has handed in
/// its counts it holds no state of a core, so it can serve one after another.
class Code {
 public:
  /// All that operations and blocks depend on, other than which overlays are loaded.
  struct Premises {
    static Premises of(const Core& core, uint32_t hot_runs);
    bool operator==(const Premises&) const = default;

    std::shared_ptr<const LoadedProgram> program;
    PipelineTiming pipeline;
    uint64_t wram_bytes;
    uint64_t lock_bits;
    uint64_t iram_instructions;
    uint32_t code_size;
    bool keeps_records;
    /// A block is compiled once its first handler has run this often; never if it is 0.
    uint32_t hot_runs;
  };

  explicit Code(Premises premises);

  const Premises& premises() const { return premises_; }
  /// Takes up what the core's IRAM holds. The core must meet the premises.
  void serve(Core& core);

  /// The table stays in place, and follows IRAM.
  Operation* const* by_pc() const { return by_pc_.data(); }

  /// Catches up with what `ldmai` has overwritten.
  void follow_iram();

  RunCounts& run_counts() { return run_counts_; }
  /// Brings the core's Counters::executed up to date.
  void hand_in_counts();

  /// Runs what host code there is from the operation on.
  native::Compiler::Exit run_compiled(Sprint& sprint, const Operation& first) const {
    return run_(sprint, first);
  }
  /// Comes before a sprint calls the operation's handler. True if there is now a block instead.
  bool warm(const Operation& operation) {
    return ++by_pc_[operation.pc]->runs == hot_runs_ && compile(*by_pc_[operation.pc]);
  }

 private:
  static native::Compiler::Exit run_nothing(Sprint& /*sprint*/, const Operation& first) {
    return {&first, false};
  }

  Operation& operation_for(uint32_t pc);
  void follow(Iram::Range range);
  bool compile(Operation& first);
  void drop_block(Operation& operation) const;
  /// Drops every block, and makes more room for them than there was.
  void replace_compiler();

  Premises premises_;
  Core* core_ = nullptr;
  /// Whether `by_pc_` holds the program as it is just after its load.
  bool is_as_loaded_ = false;
  uint32_t hot_runs_;
  size_t capacity_bytes_ = 0;
  std::vector<Operation*> by_pc_;
  RunCounts run_counts_;
  std::unique_ptr<native::Compiler> compiler_;
  native::Compiler::Run run_ = run_nothing;
  const void* exit_ = nullptr;
  /// Each holds its site's instruction as it was first seen.
  std::vector<Operation> by_site_;
  /// By pc, for instructions that have no site, or have been moved or changed since then.
  std::vector<Operation> others_;
};

}  // namespace pimgc::dpu::fast
