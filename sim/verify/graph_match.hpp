#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/verify/object_index.hpp"

namespace pimgc {

/// The objects that a collection may free or move. Each takes in those before it.
enum class Condemned : uint8_t { Nothing, Nursery, NewObjects, Heap };

/// A root, or an old object's slot, and what it held before a collection.
struct SlotBefore {
  uint32_t address = 0;
  gc::Ref value = 0;
};

struct Survivor {
  gc::Ref before = 0;
  gc::Ref after = 0;
  uint32_t bytes = 0;
  gc::Header header = 0;  ///< As its Shape has it.
};

/// Traces the heaps before and after a collection in step, and throws HeapError unless they hold
/// the same graph with the same data. Objects that are not condemned must stay, and are not traced.
class GraphMatch {
 public:
  /// `index` has the objects of `before`.
  GraphMatch(const HeapView& before, const HeapView& after, const ObjectIndex& index,
             Condemned condemned);

  bool is_condemned(uint32_t address) const;

  /// Matches all that a slot reaches. The slot itself lies at the same address on both sides.
  void match_from(const SlotBefore& slot);
  /// Call after every `match_from`. A weak handle must follow its object if that lives. If it does
  /// not, the handle must be null, unless `may_float` and the object is kept whole.
  void match_weak(const std::vector<SlotBefore>& handles, bool may_float);

  const std::vector<Survivor>& survivors() const { return survivors_; }
  bool survives(gc::Ref before) const { return copy_of(before) != 0; }
  /// The slots in MRAM that point into the nursery afterwards.
  const std::vector<uint32_t>& old_to_young() const { return old_to_young_; }

  /// Fails because of an address in `before`, and says how a root reaches it.
  [[noreturn]] void fail(uint32_t address, const std::string& cause, BadWord word) const;

 private:
  /// Null if the object has not been reached.
  gc::Ref copy_of(gc::Ref before) const {
    return (stayed_.get(before) & granule_of(before)) != 0 ? before : moved_to_.get(before);
  }
  bool is_vacated(gc::Ref object, uint32_t bytes) const;
  void match_slot(const SlotBefore& before, uint32_t slot_after, gc::Ref now);
  /// Gives its header.
  gc::Header match_object(Survivor survivor);
  [[noreturn]] void fail_data(const Survivor& survivor, uint32_t field) const;

  const HeapView& before_;
  const HeapView& after_;
  const ObjectIndex& index_;
  Condemned condemned_;
  gc::Heap spaces_before_;
  gc::Heap spaces_after_;
  /// A survivor that has not moved takes only a bit, which saves most collectors a large table.
  BlockMap<GranuleSet> stayed_;
  GranuleMap<gc::Ref> moved_to_;
  std::vector<Survivor> survivors_;
  size_t matched_ = 0;  ///< The survivors from here on have not had their fields matched yet.
  size_t fetched_ = 0;
  std::vector<uint32_t> old_to_young_;
  /// Buffers for the object that is being matched.
  std::string old_buffer_;
  std::string new_buffer_;
};

/// "field 1 of the object at 0x10400 CAUSE", and the path to it; or the root's name and the cause.
std::string blame(const HeapView& heap, const ObjectIndex& index, uint32_t address,
                  const std::string& cause);

}  // namespace pimgc
