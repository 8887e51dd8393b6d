// A sprint's journal is what a rewind needs of it: a Stretch, the entries of that stretch's
// operations, the next Stretch, and so on.
#pragma once

#include <bit>
#include <cstdint>

#include "models/dpu/fast/shape.hpp"
#include "models/dpu/fast/sharing.hpp"

namespace pimgc::dpu::fast {

/// Consecutive operations that a sprint has run, whose sites are consecutive too.
struct Stretch {
  static constexpr uint32_t kLongest = 48;

  uint16_t pc;
  uint8_t instructions;
  uint8_t entries;  ///< Its own included.
};

struct Entry {
  static constexpr uint32_t kRead = 0;
  static constexpr uint32_t kRelease = 1;
  /// The address of a cell that a store has changed is added to this.
  static constexpr uint32_t kWritten = 2;

  static constexpr Entry of(Stretch stretch) { return {std::bit_cast<uint32_t>(stretch), kRead}; }

  /// What a load has read, the bit of a lock that was released, or what a cell held before.
  uint32_t value;
  uint32_t tag;
};

/// An access has one for each cell.
constexpr uint32_t entries_of(isa::Op op) {
  if (accesses_wram(op)) return (access_bytes(op) + kCellBytes - 1) / kCellBytes;
  return op == isa::Op::Release ? 1 : 0;
}

}  // namespace pimgc::dpu::fast
