// The verifier's work on a collection.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "sim/heap/reachability.hpp"
#include "sim/verify/verifier.hpp"

namespace pimgc {

Findings Verifier::check_collection(Condemned condemned, Promised promised) {
  const HeapView& before = copy_.view();
  const std::vector<uint32_t> stack_roots = before.stack_roots();
  if (live_.stack_roots() != stack_roots) throw HeapError("a shadow stack was changed");
  // With no record of which objects are new, only the whole heap can be traced.
  if (witness_ == nullptr || map_.forwards_lazily) condemned = Condemned::Heap;
  const bool is_whole = condemned == Condemned::Heap;
  const std::vector<uint32_t> blocks = writes_.take(heap_);

  GraphMatch match(before, live_, index_, condemned);
  std::vector<SlotBefore> weak;
  const auto match_root = [&](uint32_t slot) {
    const SlotBefore root{slot, before.reference(slot)};
    is_weak_handle(slot) ? weak.push_back(root) : match.match_from(root);
  };
  std::ranges::for_each(is_whole ? before.strong_and_weak_roots() : stack_roots, match_root);
  if (!is_whole) {
    for (const uint32_t slot : recent_slots_) {
      if (!match.is_condemned(slot)) match_root(slot);
    }
  }
  Findings findings = count_survivors(match);
  match.match_weak(weak, promised < Promised::Exact);
  if (!is_whole) {
    copy_.for_each_of(blocks, [&](uint32_t block) { check_uncondemned(match, block); });
  } else {
    if (promised == Promised::Compact) check_no_garbage(match);
    findings.floating_bytes = count_floating(match, promised);
  }

  if (condemned != Condemned::Nothing) {
    forget_condemned(condemned);
    add_survivors(match, before, ObjectIndex::State::Unchanged);
    recent_slots_ = match.old_to_young();
    tidy_recent_slots();
  }
  // What the collector reports comes after what it condemned, whose dead objects now float.
  read_records();
  if (findings.floating_bytes && promised != Promised::Nothing && promised < Promised::Exact) {
    findings.floating_bytes = log_.floating_bytes();
    for (const Survivor& one : match.survivors()) {
      if (index_.is_object(one.after)) continue;
      throw HeapError(fmt::format("the object at {:#x} was reported freed, but is live\n  path: {}",
                                  one.after, path_to(before, one.before)));
    }
  }
  for (const uint32_t block : blocks) copy_.update_block(block);
  copy_.update_wram();
  return findings;
}

/// A collection may change nothing outside what it condemns, but the references into that.
void Verifier::check_uncondemned(const GraphMatch& match, uint32_t block) const {
  const GranuleSet in_use = index_.block_at(block).in_use;
  copy_.for_each_change(block, in_use, [&](uint32_t address, uint32_t was, uint32_t now) {
    if (!is_object_word(address) || match.is_condemned(address)) return;
    if (index_.is_slot(address) && match.is_condemned(was)) return;
    match.fail(address, fmt::format("is old, but was changed from {:#x} to {:#x}", was, now),
               {address});
  });
}

void Verifier::check_no_garbage(const GraphMatch& match) const {
  const gc::Extent old = live_.spaces().old;
  const auto kept = static_cast<uint64_t>(std::ranges::count_if(
      match.survivors(), [&](const Survivor& one) { return !live_.is_young(one.after); }));
  const uint64_t found = live_.census(old.start, old.top).objects;
  if (found <= kept) return;
  throw HeapError(
      fmt::format("garbage remains: the collector promised a compact heap, but no root reaches {} "
                  "of its objects",
                  found - kept));
}

std::optional<uint64_t> Verifier::count_floating(const GraphMatch& match, Promised promised) {
  if (promised == Promised::Reports || promised == Promised::ReportsSurvivors) {
    index_.for_each_object([&](gc::Ref object) {
      const bool is_new = index_.is_fresh(object);
      if (match.survives(object) || (is_new && promised == Promised::ReportsSurvivors)) return;
      log_.add_floating(object, index_.bytes_of(object));
    });
    return log_.floating_bytes();
  }
  log_.clear_floating();
  if (promised != Promised::Nothing) return 0;
  // With no promise, the answer is known only if the live objects leave no room for any other.
  uint64_t kept_bytes = 0;
  for (const Survivor& one : match.survivors()) kept_bytes += one.bytes;
  const gc::Heap spaces = live_.spaces();
  const uint64_t used = spaces.old.top - spaces.old.start + spaces.young.top - spaces.young.start;
  return used == kept_bytes ? std::optional<uint64_t>(0) : std::nullopt;
}

Findings Verifier::count_survivors(const GraphMatch& match) const {
  Findings findings;
  for (const auto& [before, after, bytes, header] : match.survivors()) {
    findings.live = findings.live + Census{1, bytes};
    const bool is_promoted = map_.launch.young_bytes > 0
                                 ? live_.is_young(before) && !live_.is_young(after)
                                 : index_.is_fresh(before);
    if (is_promoted) ++findings.promoted;
  }
  return findings;
}

void Verifier::forget_condemned(Condemned condemned) {
  const std::vector<gc::Region> new_objects = log_.take_new_objects();
  if (condemned != Condemned::Nursery) padding_bytes_ = 0;
  if (condemned == Condemned::Heap) return index_.erase_all();
  index_.erase_young();
  for (const auto& [start, end] : new_objects) {
    condemned == Condemned::Nursery ? index_.age(start, end - start)
                                    : index_.erase_fresh(start, end - start);
  }
}

void Verifier::add_survivors(const GraphMatch& match, const HeapView& before,
                             ObjectIndex::State state) {
  std::vector<std::pair<gc::Ref, uint32_t>> owners;
  for (const auto& [object, copy, bytes, header] : match.survivors()) {
    if (const gc::Ref other = index_.first_overlap(copy, bytes)) {
      throw HeapError(
          fmt::format("the object at {:#x} went to {:#x}, where it overlaps the live object at "
                      "{:#x}\n  path: {}",
                      object, copy, other, path_to(before, object)),
          BadWord{copy});
    }
    index_.add(copy, bytes, state);
    if (live_.is_young(copy)) {
      owners.emplace_back(copy, log_.owner_of(object));
    } else {
      index_.add_slots(copy, Shape::of(header, map_.classes).value_or(Shape()));
    }
  }
  for (const auto& [copy, owner] : owners) log_.set_owner(copy, owner);
}

void Verifier::begin_private_collection(uint32_t mutator) {
  has_private_nurseries_ = true;
  read_records();
  log_.describe_objects(mutator);
  // Only this mutator can have stored references to its own young objects.
  std::ranges::copy(log_.take_stores(mutator), std::back_inserter(recent_slots_));
  tidy_recent_slots();

  if (!private_[mutator]) private_[mutator] = std::make_unique<PrivateCollection>(wram_.size());
  auto& [wram, strong, weak] = *private_[mutator];
  HeapCopy::copy_wram(wram_, wram);
  strong.clear();
  weak.clear();
  for (const uint32_t slot : live_.stack_roots(mutator)) strong.push_back({slot, live_.word(slot)});
  for (const uint32_t slot : recent_slots_) {
    const gc::Ref young = live_.word(slot);
    if (!live_.is_young(young) || log_.owner_of(young) != mutator) continue;
    (is_weak_handle(slot) ? weak : strong).push_back({slot, young});
  }
}

Findings Verifier::end_private_collection(uint32_t mutator) {
  const auto& [wram, strong, weak] = *private_[mutator];
  const HeapView before(map_, wram, writes_.mram(), heap_);
  if (live_.stack_roots(mutator) != before.stack_roots(mutator)) {
    throw HeapError("a shadow stack was changed");
  }
  GraphMatch match(before, live_, index_, Condemned::Nursery);
  for (const SlotBefore& root : strong) match.match_from(root);
  const Findings findings = count_survivors(match);
  match.match_weak(weak, true);
  for (const Survivor& one : match.survivors()) check_owner(mutator, one.before);

  std::vector<gc::Ref> own;
  index_.for_each_object(
      [&](gc::Ref young) {
        if (log_.owner_of(young) == mutator) own.push_back(young);
      },
      map_.mram_base);
  for (const gc::Ref young : own) index_.erase(young, index_.bytes_of(young));
  add_survivors(match, before, ObjectIndex::State::Stored);
  std::ranges::copy(match.old_to_young(), std::back_inserter(recent_slots_));
  return findings;
}

}  // namespace pimgc
