#pragma once

#include <cstdint>
#include <vector>

#include "sim/heap/heap_view.hpp"

namespace pimgc {

/// Checks one cycle of concurrent marking, from its first pause to its last.
class CycleCheck {
 public:
  /// Throws HeapError if a reachable object overlaps another, or lies in free space.
  explicit CycleCheck(const HeapView& heap);

  /// Throws HeapError unless all that is reachable now is marked, and nothing that was garbage at
  /// the start. Gives the floating garbage: the marked bytes that are not reachable.
  uint64_t check_end() const;

 private:
  gc::Marking marking() const;
  bool bit_of(uint32_t bitmap, uint32_t address) const;
  /// By every 8 bytes of the old space.
  std::vector<bool> reachable_from(const std::vector<uint32_t>& roots) const;
  [[noreturn]] void fail_at(uint32_t address, const char* cause) const;

  HeapView heap_;
  gc::Extent old_;
  std::vector<bool> may_survive_;
};

}  // namespace pimgc
