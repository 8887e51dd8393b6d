// The verifier's work between collections.
#include "sim/verify/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "sim/heap/reachability.hpp"

namespace pimgc {

Verifier::Verifier(const HeapMap& map, uint32_t heap, const dpu::Memory& wram, WriteLog& writes,
                   const Witness* witness)
    : map_(map),
      heap_(heap),
      wram_(wram),
      writes_(writes),
      witness_(witness),
      live_(map, wram, writes.mram(), heap),
      copy_(map, heap, wram, writes.mram()),
      index_(map),
      log_(live_, index_),
      sees_all_stores_(witness != nullptr) {
  if (witness == nullptr) return;
  const gc::Extent old = live_.spaces().old;
  live_.walk(old.start, old.top, [&](gc::Ref object, const Shape& shape) {
    index_.add(object, shape.bytes, ObjectIndex::State::Stored);
    index_.add_slots(object, shape);
  });
}

void Verifier::read_records() {
  if (witness_ == nullptr) return;
  log_.apply(witness_->take_records(heap_));
  padding_bytes_ += log_.take_padding_bytes();
}

void Verifier::catch_up() {
  catch_up_with_mram();
  copy_.update_wram();
}

void Verifier::catch_up_with_mram() {
  read_records();
  log_.describe_objects();
  log_.forget_stores();
  copy_.for_each_of(writes_.take(heap_), [&](uint32_t block) {
    check_only_mutators_wrote(block);
    note_recent_slots(block);
    copy_.update_block(block);
    index_.forget_stores(block);
  });
  tidy_recent_slots();
  if (witness_ == nullptr || map_.forwards_lazily) find_objects_by_tracing();
}

void Verifier::rest() {
  catch_up_with_mram();
  if (map_.heaps == 1) copy_.shrink();
}

void Verifier::find_objects_by_tracing() {
  index_.erase_all();
  trace(live_, live_.strong_and_weak_roots(), [&](gc::Ref object, const Shape& shape) {
    index_.add(object, shape.bytes, ObjectIndex::State::Unchanged);
    index_.add_slots(object, shape);
  });
}

void Verifier::check_only_mutators_wrote(uint32_t block) {
  const ObjectIndex::Block& known = index_.block_at(block);
  const GranuleSet unstored = known.in_use & ~known.stored;
  copy_.for_each_change(block, unstored, [&](uint32_t address, uint32_t was, uint32_t now) {
    if (!sees_all_stores_ || !is_object_word(address)) return;
    // A private collection has checked what became of the slots that pointed into its nursery.
    if (has_private_nurseries_ && index_.is_slot(address) && live_.is_young(was)) return;
    if (witness_->workload_writes_directly()) {
      sees_all_stores_ = false;
      return;
    }
    throw HeapError(
        blame(
            live_, index_, address,
            fmt::format("was changed from {:#x} to {:#x}, and not by a mutator's store", was, now)),
        BadWord{address});
  });
}

void Verifier::note_recent_slots(uint32_t block) {
  const ObjectIndex::Block& known = index_.block_at(block);
  const GranuleSet passed_over = map_.launch.young_bytes == 0 ? known.fresh : 0;
  const GranuleSet written = sees_all_stores_ ? known.stored : known.in_use;
  uint64_t slots = known.slots & words_of(written & ~passed_over);
  for (; slots != 0; slots &= slots - 1) {
    const uint32_t slot = block + 4 * std::countr_zero(slots);
    if (is_recent(live_.word(slot))) recent_slots_.push_back(slot);
  }
}

void Verifier::tidy_recent_slots() {
  std::erase_if(recent_slots_, [&](uint32_t slot) {
    return !index_.is_slot(slot) || !is_recent(live_.word(slot));
  });
  std::ranges::sort(recent_slots_);
  const auto repeats = std::ranges::unique(recent_slots_);
  recent_slots_.erase(repeats.begin(), repeats.end());
}

bool Verifier::is_recent(gc::Ref ref) const { return live_.is_young(ref) || index_.is_fresh(ref); }

bool Verifier::is_weak_handle(uint32_t address) const {
  const gc::Table& table = map_.launch.weak_handles;
  return address >= table.address && (address - table.address) / 4 < table.count;
}

/// True for a handle, a header or a field. A forwarding word is the collector's own.
bool Verifier::is_object_word(uint32_t address) const {
  return index_.is_in_use(address) && !index_.is_object(address - offsetof(gc::Head, forwarding));
}

void Verifier::check_visit() {
  const gc::Region room = live_.room();
  for (const uint32_t block : writes_.take(heap_)) {
    copy_.for_each_change(block, ~GranuleSet{0}, [&](uint32_t address, uint32_t was, uint32_t now) {
      if (address < room.start || address >= room.end) return;
      throw HeapError(fmt::format("the sender's heap was changed at {:#x}, from {:#x} to {:#x}",
                                  address, was, now),
                      BadWord{address});
    });
  }
}

void Verifier::note_copy(uint32_t mutator) {
  read_records();
  log_.describe_objects(mutator);
}

void Verifier::check_reference(uint32_t mutator, gc::Ref ref) {
  if (ref == 0) return;
  // A young address may have changed hands since the records were last read.
  if (!index_.is_object(ref) || has_private_nurseries_) read_records();
  const gc::Extent old = live_.unchecked_spaces().old;
  // The copies that a read barrier makes are in no record.
  const bool is_sound = map_.forwards_lazily && !live_.is_young(ref)
                            ? ref >= old.start && ref < old.top
                            : index_.is_object(ref);
  if (!is_sound) {
    throw HeapError(fmt::format(
        "a stale reference: the object that was at {:#x} has been freed or moved. Across anything "
        "that may collect, keep a reference in a Root or a Handle",
        ref));
  }
  check_owner(mutator, ref);
}

void Verifier::check_owner(uint32_t mutator, gc::Ref ref) const {
  if (!has_private_nurseries_ || !live_.is_young(ref) || log_.owner_of(ref) == mutator) return;
  throw HeapError(
      fmt::format("mutator {} reaches the young object at {:#x}, which is private to mutator {}",
                  mutator, ref, log_.owner_of(ref)));
}

}  // namespace pimgc
