#pragma once

#include <cstdint>
#include <vector>

#include "sim/heap/reachability.hpp"

namespace pimgc {

/// Remembers a message as it was before an actor copied it.
class MessageCheck {
 public:
  /// `delivery` is the address of the receiver's gc::Delivery.
  MessageCheck(const HeapView& heap, uint32_t delivery);

  /// Throws HeapError unless the copy is the same graph in other objects, and the sender's objects
  /// have every bit that they had.
  void check_delivered() const;

 private:
  void check_originals() const;
  void check_copy(gc::Ref object, const Search& copies, gc::Ref copy) const;

  const HeapView& heap_;
  uint32_t delivery_;
  Search originals_;
  std::vector<std::vector<uint32_t>> words_;
};

}  // namespace pimgc
