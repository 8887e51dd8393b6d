#include "sim/heap/graph_match.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/heap/reachability.hpp"

namespace pimgc {

GraphMatch::Links::Links(const HeapSide& side, uint32_t fixed_end)
    : young_start_(side.young.start()),
      young_top_(side.young.top()),
      old_start_(std::max(side.old.start(), fixed_end)),
      links_((young_top_ - young_start_ + side.old.top() - old_start_) / 8) {}

size_t GraphMatch::Links::position(gc::Ref object) const {
  return (object < young_top_ ? object - young_start_
                              : young_top_ - young_start_ + object - old_start_) /
         8;
}

GraphMatch::GraphMatch(const HeapSide& before, const HeapSide& after, uint32_t fixed_end)
    : before_(before),
      after_(after),
      fixed_end_(std::max(fixed_end, before.view.map().mram_base)),
      copy_of_(before, fixed_end),
      original_of_(after, fixed_end) {}

void GraphMatch::match_from(uint32_t slot) {
  match_slot(slot, slot);
  while (!pending_.empty()) {
    const gc::Ref object = pending_.back();
    pending_.pop_back();
    match_object(object);
  }
}

void GraphMatch::match_slot(uint32_t slot_before, uint32_t slot_after) {
  const gc::Ref was = before_.view.word(slot_before);
  const gc::Ref now = after_.view.word(slot_after);
  const auto fail_slot = [&](const std::string& cause) {
    fail(slot_before, fmt::format("held {:#x} and now holds {:#x}, {}", was, now, cause));
  };
  if (was != 0 && !before_.is_object(was)) {
    fail(slot_before,
         fmt::format("held {:#x}, which was no object even before the collection", was));
  }
  if (!takes_part(was)) {
    if (now != was) fail_slot("but should not have changed");
    return;
  }
  if (now == 0) fail_slot("so a live object is lost");
  if (!after_.is_object(now) || !takes_part(now)) {
    fail_slot(after_.is_object(now) ? "another object" : "which points into freed space");
  }
  if (after_.view.is_young(now) && !after_.view.is_young(slot_after)) {
    old_to_young_.push_back(slot_after);
  }
  if (copy_of_[was] == now) return;
  if (copy_of_[was] != 0) {
    fail_slot(
        fmt::format("but that object also went to {:#x}: it was copied twice, or this slot "
                    "was missed",
                    copy_of_[was]));
  }
  if (original_of_[now] != 0) {
    fail_slot(fmt::format("which is the copy of {:#x}", original_of_[now]));
  }
  copy_of_[was] = now;
  original_of_[now] = was;
  ++matched_;
  pending_.push_back(was);
}

void GraphMatch::match_object(gc::Ref object) {
  const gc::Ref copy = copy_of_[object];
  const Shape shape = before_.view.shape(object);
  if (after_.view.shape(copy).header != shape.header) {
    fail(object, fmt::format("went to {:#x}, where its header is {:#x} and not {:#x}", copy,
                             after_.view.word(copy), shape.header));
  }
  for (uint32_t field = 0; field < shape.fields(); ++field) {
    const uint32_t was = gc::field_address(object, field);
    const uint32_t now = gc::field_address(copy, field);
    if (shape.is_slot(field)) {
      match_slot(was, now);
    } else if (before_.view.word(was) != after_.view.word(now)) {
      fail(was, fmt::format("is damaged: its data was {:#x}, and is {:#x} in the copy at {:#x}",
                            before_.view.word(was), after_.view.word(now), copy));
    }
  }
}

void GraphMatch::check_weak(uint32_t slot) const {
  const gc::Ref was = before_.view.word(slot);
  if (was != 0 && !before_.is_object(was)) fail(slot, fmt::format("held {:#x}, no object", was));
  const gc::Ref expected = takes_part(was) ? copy_of_[was] : was;
  const gc::Ref now = after_.view.word(slot);
  if (now != expected) {
    fail(slot,
         fmt::format("held {:#x} and now holds {:#x}, but should hold {:#x}", was, now, expected));
  }
}

gc::Ref GraphMatch::first_unmatched() const {
  for (const ObjectIndex* space : {&after_.young, &after_.old}) {
    for (gc::Ref object = space->start(); object < space->top(); object += 8) {
      if (space->is_object(object) && takes_part(object) && original_of_[object] == 0) {
        return object;
      }
    }
  }
  return 0;
}

void GraphMatch::fail(uint32_t address, const std::string& cause) const {
  const ObjectIndex& space = before_.view.is_young(address) ? before_.young : before_.old;
  if (!space.contains(address)) throw HeapError(root_name(before_.view, address) + ' ' + cause);
  const gc::Ref object = space.object_at(address);
  const uint32_t first_field = gc::field_address(object, 0);
  const std::string field =
      address < first_field ? "" : fmt::format("field {} of ", (address - first_field) / 4);
  throw HeapError(fmt::format("{}the object at {:#x} {}\n  path: {}", field, object, cause,
                              path_to(before_.view, object)));
}

}  // namespace pimgc
