#pragma once

#include <cstdint>

#include "models/dpu/machine.hpp"

namespace pimgc::dpu::fast {

/// Bit n stands for tasklet n.
using TaskletSet = uint32_t;

/// WRAM is claimed in cells of the widest access.
inline constexpr uint32_t kCellBytes = 8;

/// Who has used one cell of WRAM ahead of time. A cell has any number of readers or one writer, so
/// the order of those uses cannot matter. Once that rule stops a tasklet, the cell is contended,
/// and is used only in turn.
class Claim {
 public:
  bool bars_reading(TaskletSet reader) const { return (bits_ & ~reader) > kWritten; }
  bool bars_writing(TaskletSet writer) const { return (bits_ & ~(writer | kWritten)) != 0; }
  bool is_contended() const { return bits_ == kContended; }

  void add_reader(TaskletSet reader) { bits_ |= reader; }
  void set_writer(TaskletSet writer) { bits_ = writer | kWritten; }
  TaskletSet holders() const { return bits_ & (kWritten - 1); }
  void set_contended() { bits_ = kContended; }

 private:
  static constexpr uint32_t kWritten = 1U << kMaxTasklets;
  static constexpr uint32_t kContended = kWritten << 1;

  uint32_t bits_ = 0;
};

}  // namespace pimgc::dpu::fast
