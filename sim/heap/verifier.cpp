#include "sim/heap/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace pimgc {
namespace {

constexpr uint32_t kBlockBytes = dpu::Memory::kBlockBytes;

bool is_in(const gc::Table& table, uint32_t address) {
  return address >= table.address && (address - table.address) / 4 < table.count;
}

}  // namespace

Verifier::Verifier(const HeapMap& map, uint32_t heap, const dpu::Memory& wram, WriteLog& writes)
    : map_(map),
      heap_(heap),
      wram_(wram),
      writes_(writes),
      wram_copy_(wram.name(), wram.size()),
      mram_copy_(writes.mram().name(), writes.mram().size()),
      live_(map, wram, writes.mram(), heap),
      copy_(map, wram_copy_, mram_copy_, heap) {}

void Verifier::before_collection(bool is_major) {
  is_major_ = is_major;
  const std::vector<uint32_t> written_blocks = writes_.take(heap_);
  update_copy(written_blocks);
  wram_copy_.write(0, wram_.read(0, wram_.size()));

  const gc::Heap spaces = copy_.spaces();
  young_.rebuild(copy_, spaces.young);
  if (is_major) {
    old_.rebuild(copy_, spaces.old);
  } else {
    old_.extend(copy_, spaces.old);
    find_young_references(written_blocks);
  }
}

void Verifier::after_collection() {
  if (live_.stack_roots() != copy_.stack_roots()) throw HeapError("a shadow stack was changed");
  const std::vector<uint32_t> written_blocks = writes_.take(heap_);
  if (is_major_) {
    check_major();
  } else {
    check_minor(written_blocks);
  }
  update_copy(written_blocks);
}

void Verifier::before_visit() { update_copy(writes_.take(heap_)); }

void Verifier::after_visit() {
  const gc::Region room = map_.room_of(heap_);
  for (const uint32_t block : writes_.take(heap_)) {
    const uint32_t end = std::min(block + kBlockBytes, room.end);
    for (uint32_t address = std::max(block, room.start); address < end; address += 4) {
      if (copy_.word(address) == live_.word(address)) continue;
      throw HeapError(fmt::format("the sender's heap was changed at {:#x}, from {:#x} to {:#x}",
                                  address, copy_.word(address), live_.word(address)));
    }
  }
}

void Verifier::check_major() {
  const gc::Heap spaces = live_.spaces();
  ObjectIndex young_after;
  ObjectIndex old_after;
  young_after.rebuild(live_, spaces.young);
  old_after.rebuild(live_, spaces.old);

  GraphMatch match({copy_, young_, old_}, {live_, young_after, old_after}, 0);
  for (const uint32_t root : copy_.roots()) match.match_from(root);
  const gc::Table& weak = map_.launch.weak_handles;
  for (uint32_t i = 0; i < weak.count; ++i) match.check_weak(weak.address + 4 * i);

  const uint64_t garbage = young_after.objects() + old_after.objects() - match.objects_matched();
  if (garbage > 0) {
    throw HeapError(fmt::format("garbage remains: no root reaches {} objects, the first at {:#x}",
                                garbage, match.first_unmatched()));
  }
  young_references_ = match.old_to_young();
  for (uint32_t i = 0; i < weak.count; ++i) young_references_.push_back(weak.address + 4 * i);
  old_ = std::move(old_after);
}

void Verifier::check_minor(const std::vector<uint32_t>& written_blocks) {
  const gc::Heap spaces = live_.spaces();
  const uint32_t old_top = old_.top();
  if (spaces.old.start != old_.start() || spaces.old.top < old_top) {
    throw HeapError("the old space moved or shrank, which only a major collection may do");
  }
  ObjectIndex young_after;
  young_after.rebuild(live_, spaces.young);
  old_.extend(live_, spaces.old);

  GraphMatch match({copy_, young_, old_}, {live_, young_after, old_}, old_top);
  for (const uint32_t root : copy_.stack_roots()) match.match_from(root);
  std::vector<uint32_t> weak_slots;
  for (const uint32_t slot : young_references_) {
    if (is_weak_handle(slot)) {
      weak_slots.push_back(slot);
    } else {
      match.match_from(slot);
    }
  }
  for (const uint32_t slot : weak_slots) match.check_weak(slot);
  for (const uint32_t block : written_blocks) check_unchanged(match, block, old_top);

  young_references_ = match.old_to_young();
  young_references_.insert(young_references_.end(), weak_slots.begin(), weak_slots.end());
}

/// A minor collection may change nothing old but references to the nursery and forwarding words.
void Verifier::check_unchanged(const GraphMatch& match, uint32_t block, uint32_t old_top) const {
  const uint32_t end = std::min(block + kBlockBytes, old_top);
  for (uint32_t address = std::max(block, map_.mram_base); address < end; address += 4) {
    const uint32_t was = copy_.word(address);
    const uint32_t now = live_.word(address);
    if (was == now || old_.is_object(address - offsetof(gc::Head, forwarding))) continue;
    if (!old_.contains(address) && !is_handle(address) && !is_weak_handle(address)) continue;
    if (std::ranges::binary_search(young_references_, address)) continue;
    match.fail(address, fmt::format("is old, but was changed from {:#x} to {:#x}", was, now));
  }
}

void Verifier::update_copy(const std::vector<uint32_t>& written_blocks) {
  const dpu::Memory& mram = writes_.mram();
  for (const uint32_t block : written_blocks) {
    mram_copy_.write(block, mram.read(block, std::min<uint64_t>(kBlockBytes, mram.size() - block)));
  }
}

void Verifier::find_young_references(const std::vector<uint32_t>& written_blocks) {
  for (const uint32_t block : written_blocks) {
    for (uint32_t address = block; address < block + kBlockBytes; address += 4) {
      const bool is_slot = old_.is_slot(address) || is_handle(address) || is_weak_handle(address);
      if (is_slot && copy_.is_young(copy_.word(address))) young_references_.push_back(address);
    }
  }
  std::erase_if(young_references_,
                [&](uint32_t slot) { return !copy_.is_young(copy_.word(slot)); });
  std::ranges::sort(young_references_);
  const auto repeats = std::ranges::unique(young_references_);
  young_references_.erase(repeats.begin(), repeats.end());
}

bool Verifier::is_handle(uint32_t address) const { return is_in(map_.launch.handles, address); }

bool Verifier::is_weak_handle(uint32_t address) const {
  return is_in(map_.launch.weak_handles, address);
}

}  // namespace pimgc
