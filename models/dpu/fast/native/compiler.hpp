// Hot blocks of operations become host code, which does in a sprint just what their handlers do.
// It leaves to them what is rare: unusual instructions, and faults.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "models/dpu/fast/run_counts.hpp"
#include "models/dpu/fast/sprint.hpp"

namespace pimgc::dpu::fast::native {

/// What host code is made for, and may refer to for as long as it runs.
struct Context {
  Operation* const* by_pc;
  uint32_t wram_bytes;
  uint32_t lock_bits;
  uint32_t replay_turns;
};

class Compiler {
 public:
  /// Where host code stopped.
  struct Exit {
    const Operation* next;
    bool is_declined;  ///< It needs its own turn.
  };
  /// Runs blocks from the operation's `entry` on.
  using Run = Exit (*)(Sprint&, const Operation&);

  struct Block {
    const void* entry = nullptr;
    uint32_t length = 0;
  };

  /// Null on a host that has no code generator, or that forbids executable memory.
  static std::unique_ptr<Compiler> create(const Context& context, size_t capacity_bytes);
  Compiler() = default;
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  virtual ~Compiler() = default;

  virtual Run run() const = 0;
  /// The `entry` of every operation that has no block.
  virtual const void* exit() const = 0;

  /// Compiles as many of these consecutive operations as form a block; perhaps none.
  virtual Block compile(std::span<const Operation> operations) = 0;
  /// Adds how often the blocks have run each site's instruction since the last call.
  virtual void hand_in_counts(RunCounts& counts) = 0;
  /// Whether another block may not fit.
  virtual bool is_full() const = 0;
};

}  // namespace pimgc::dpu::fast::native
