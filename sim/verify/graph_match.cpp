#include "sim/verify/graph_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "sim/heap/reachability.hpp"

namespace pimgc {
namespace {

constexpr size_t kFetchedAhead = 8;

uint32_t word_at(const char* words, uint32_t index) {
  uint32_t word = 0;
  std::memcpy(&word, words + sizeof word * index, sizeof word);
  return word;
}

}  // namespace

GraphMatch::GraphMatch(const HeapView& before, const HeapView& after, const ObjectIndex& index,
                       Condemned condemned)
    : before_(before),
      after_(after),
      index_(index),
      condemned_(condemned),
      spaces_before_(before.spaces()),
      spaces_after_(after.spaces()) {}

bool GraphMatch::is_condemned(uint32_t address) const {
  switch (condemned_) {
    case Condemned::Nothing: return false;
    case Condemned::Nursery: return before_.is_young(address);
    case Condemned::NewObjects: return before_.is_young(address) || index_.is_fresh(address);
    default: return address != 0;
  }
}

/// Memory that a space has given up is free, unless a read barrier still looks there.
bool GraphMatch::is_vacated(gc::Ref object, uint32_t bytes) const {
  const auto space = after_.is_young(object) ? &gc::Heap::young : &gc::Heap::old;
  const gc::Extent& was = spaces_before_.*space;
  const gc::Extent& now = spaces_after_.*space;
  const auto overlaps = [&](uint32_t start, uint32_t end) {
    return std::max(object, start) < std::min(object + bytes, end);
  };
  return (overlaps(was.start, std::min(was.top, now.start)) ||
          overlaps(std::max(was.start, now.top), was.top)) &&
         !after_.map().forwards_lazily;
}

void GraphMatch::match_from(const SlotBefore& slot) {
  match_slot(slot, slot.address, after_.reference(slot.address));
  for (; matched_ < survivors_.size(); ++matched_) {
    // The host fetches an object while it matches those before.
    for (; fetched_ < std::min(matched_ + kFetchedAhead, survivors_.size()); ++fetched_) {
      const Survivor& later = survivors_[fetched_];
      before_.prefetch(later.before, later.bytes);
      after_.prefetch(later.after, later.bytes);
    }
    const gc::Header header = match_object(survivors_[matched_]);
    survivors_[matched_].header = header;
  }
}

void GraphMatch::match_slot(const SlotBefore& before, uint32_t slot_after, gc::Ref now) {
  const gc::Ref was = before.value;
  if (was == 0 && now == 0) return;
  const auto fail_slot = [&](const std::string& cause) {
    fail(before.address, fmt::format("held {:#x} and now holds {:#x}, {}", was, now, cause),
         {slot_after});
  };
  if (was != 0 && !index_.is_object(was)) {
    fail(before.address,
         fmt::format("held {:#x}, which was no object even before the collection", was),
         {before.address, true});
  }
  if (after_.is_young(now) && !after_.is_young(slot_after)) old_to_young_.push_back(slot_after);
  if (!is_condemned(was)) {
    if (now != was) fail_slot("but should not have changed");
    if (was != 0 && is_vacated(was, sizeof(gc::Head))) fail_slot("which points into freed space");
    return;
  }
  if (now == 0) fail_slot("so a live object is lost");
  const gc::Ref copy = copy_of(was);
  if (copy == now) return;
  const uint32_t bytes = index_.bytes_of(was);
  if (!after_.could_hold(now, bytes)) fail_slot("which is misaligned or outside the heap");
  if (is_vacated(now, bytes)) fail_slot("which points into freed space");
  if (copy != 0) {
    fail_slot(fmt::format(
        "but that object also went to {:#x}: it was copied twice, or this slot was missed", copy));
  }
  now == was ? stayed_[was] |= granule_of(was) : moved_to_[was] = now;
  survivors_.push_back({was, now, bytes});
}

gc::Header GraphMatch::match_object(Survivor survivor) {
  const gc::Ref object = survivor.before;
  const gc::Ref copy = survivor.after;
  const uint32_t bytes = survivor.bytes;
  const std::optional<Shape> shape = before_.try_shape(object);
  if (!shape || shape->bytes != bytes || shape->is_filler()) {
    fail(object,
         fmt::format("had the header {:#x} even before the collection, which is not that of its "
                     "{} bytes",
                     before_.word(object), bytes),
         {object, true});
  }
  if (after_.try_shape(copy).value_or(Shape()).header != shape->header) {
    fail(object,
         fmt::format("went to {:#x}, where its header is {:#x} and not {:#x}", copy,
                     after_.word(copy), shape->header),
         {copy});
  }
  const char* old_fields = before_.bytes_of(object, bytes, old_buffer_) + sizeof(gc::Head);
  const char* new_fields = after_.bytes_of(copy, bytes, new_buffer_) + sizeof(gc::Head);
  for (uint32_t first = 0; first < shape->fields(); first += 32) {
    // A slot that is null on both sides, and data that is equal, need no more thought.
    uint32_t unequal = 0;
    uint32_t nonzero = 0;
    for (uint32_t field = std::min(first + 32, shape->fields()); field-- > first;) {
      const uint32_t old_word = word_at(old_fields, field);
      unequal = 2 * unequal + (old_word != word_at(new_fields, field) ? 1 : 0);
      nonzero = 2 * nonzero + (old_word != 0 ? 1 : 0);
    }
    const uint32_t slots = shape->slot_word(first);
    for (uint32_t left = unequal | (slots & nonzero); left != 0; left &= left - 1) {
      const uint32_t field = first + std::countr_zero(left);
      if ((slots >> field % 32 & 1) == 0) fail_data(survivor, field);
      match_slot({gc::field_address(object, field), before_.resolve(word_at(old_fields, field))},
                 gc::field_address(copy, field), after_.resolve(word_at(new_fields, field)));
    }
  }
  return shape->header;
}

void GraphMatch::fail_data(const Survivor& survivor, uint32_t field) const {
  const uint32_t was = gc::field_address(survivor.before, field);
  const uint32_t now = gc::field_address(survivor.after, field);
  fail(was,
       fmt::format("is damaged: its data was {:#x}, and is {:#x} in the copy at {:#x}",
                   before_.word(was), after_.word(now), survivor.after),
       {now});
}

void GraphMatch::match_weak(const std::vector<SlotBefore>& handles, bool may_float) {
  std::vector<SlotBefore> kept;
  for (const SlotBefore& handle : handles) {
    const auto [slot, was] = handle;
    const gc::Ref now = after_.reference(slot);
    const bool is_dead = index_.is_object(was) && is_condemned(was) && !survives(was);
    if (is_dead && now == 0) continue;
    if (is_dead && !may_float) {
      fail(slot, fmt::format("held {:#x} and now holds {:#x}, but its object is dead", was, now),
           {slot});
    }
    kept.push_back(handle);
  }
  for (const SlotBefore& handle : kept) match_from(handle);
}

void GraphMatch::fail(uint32_t address, const std::string& cause, BadWord word) const {
  throw HeapError(blame(before_, index_, address, cause), word);
}

std::string blame(const HeapView& heap, const ObjectIndex& index, uint32_t address,
                  const std::string& cause) {
  const gc::Ref object = index.object_at(address);
  if (object == 0) return root_name(heap, address) + ' ' + cause;
  const uint32_t first_field = gc::field_address(object, 0);
  const std::string field =
      address < first_field ? "" : fmt::format("field {} of ", (address - first_field) / 4);
  return fmt::format("{}the object at {:#x} {}\n  path: {}", field, object, cause,
                     path_to(heap, object));
}

}  // namespace pimgc
