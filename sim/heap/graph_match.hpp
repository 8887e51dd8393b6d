#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/heap/object_index.hpp"

namespace pimgc {

/// The heap at one end of a collection.
struct HeapSide {
  const HeapView& view;
  const ObjectIndex& young;
  const ObjectIndex& old;

  bool is_object(gc::Ref ref) const { return young.is_object(ref) || old.is_object(ref); }
};

/// Walks the heaps before and after a collection in step, and throws HeapError unless they hold
/// the same graph with the same data.
class GraphMatch {
 public:
  /// Old objects below `fixed_end` do not take part: they stay where they are, and are not walked.
  GraphMatch(const HeapSide& before, const HeapSide& after, uint32_t fixed_end);

  /// Matches all that a slot reaches. The slot itself lies at the same address on both sides.
  void match_from(uint32_t slot);
  /// Call after every `match_from`.
  void check_weak(uint32_t slot) const;

  uint64_t objects_matched() const { return matched_; }
  /// The first object after the collection that nothing was matched to, or null.
  gc::Ref first_unmatched() const;
  /// The old slots that point into the nursery afterwards.
  const std::vector<uint32_t>& old_to_young() const { return old_to_young_; }

  /// Fails because of an object or a slot's address, and says how a root reaches it.
  [[noreturn]] void fail(uint32_t address, const std::string& cause) const;

 private:
  /// A word for each 8 bytes of the parts of one side that take part.
  class Links {
   public:
    Links(const HeapSide& side, uint32_t fixed_end);
    gc::Ref& operator[](gc::Ref object) { return links_[position(object)]; }
    gc::Ref operator[](gc::Ref object) const { return links_[position(object)]; }

   private:
    size_t position(gc::Ref object) const;

    uint32_t young_start_, young_top_, old_start_;
    std::vector<gc::Ref> links_;
  };

  bool takes_part(gc::Ref ref) const { return before_.view.is_young(ref) || ref >= fixed_end_; }
  void match_slot(uint32_t slot_before, uint32_t slot_after);
  void match_object(gc::Ref object);

  HeapSide before_;
  HeapSide after_;
  uint32_t fixed_end_;
  Links copy_of_;
  Links original_of_;
  std::vector<gc::Ref> pending_;
  std::vector<uint32_t> old_to_young_;
  uint64_t matched_ = 0;
};

}  // namespace pimgc
