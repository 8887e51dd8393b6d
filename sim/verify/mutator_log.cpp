#include "sim/verify/mutator_log.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pimgc {

namespace {

constexpr size_t kManyStores = 1 << 16;

}  // namespace

void MutatorLog::apply(const RecordsByTasklet& records) {
  reporters_.clear();
  for (uint32_t tasklet = 0; tasklet < records.size() && !floating_.empty(); ++tasklet) {
    for (const HeapRecord& record : records[tasklet]) {
      if (record.kind == gc::Record::Freed) reporters_[record.address] |= 1U << tasklet;
    }
  }
  std::array<size_t, dpu::kMaxTasklets> done{};
  for (bool has_advanced = true; has_advanced;) {
    has_advanced = false;
    std::optional<uint32_t> waits_to_free;
    for (uint32_t tasklet = 0; tasklet < records.size(); ++tasklet) {
      const std::vector<HeapRecord>& own = records[tasklet];
      size_t& next = done[tasklet];
      for (; next < own.size() && try_apply(tasklet, own[next]); ++next) has_advanced = true;
      if (next < own.size() && own[next].kind == gc::Record::Freed) waits_to_free = tasklet;
    }
    // The object had left the index already, as garbage that a collection found.
    if (!has_advanced && waits_to_free) {
      ++done[*waits_to_free];
      has_advanced = true;
    }
  }
  for (uint32_t tasklet = 0; tasklet < records.size(); ++tasklet) {
    if (done[tasklet] < records[tasklet].size()) {
      fail_overlap(tasklet, records[tasklet][done[tasklet]]);
    }
  }
}

bool MutatorLog::try_apply(uint32_t tasklet, const HeapRecord& record) {
  switch (record.kind) {
    case gc::Record::Stored: note_store(tasklet, record); return true;
    case gc::Record::Freed:
      if (floating_.contains(record.address)) {
        remove_floating(record.address);
        return true;
      }
      if (!index_.is_object(record.address)) return false;
      index_.erase(record.address, index_.bytes_of(record.address));
      return true;
    default: return try_allocate(tasklet, record);
  }
}

void MutatorLog::note_store(uint32_t tasklet, const HeapRecord& record) {
  const uint32_t bytes = std::max(record.bytes, 4U);
  index_.note_store(record.address, bytes);
  undescribed_[tasklet].is_last_complete = true;
  if (heap_.map().launch.young_bytes == 0 || heap_.map().mutators == 1) return;
  std::vector<uint32_t>& own = stores_[tasklet];
  // A long run with no collection stores to the same words again and again.
  if (own.size() == own.capacity() && own.size() >= kManyStores) {
    std::ranges::sort(own);
    own.erase(std::ranges::unique(own).begin(), own.end());
    own.reserve(2 * own.size());
  }
  for (uint32_t offset = 0; offset < bytes; offset += 4) own.push_back(record.address + offset);
}

bool MutatorLog::try_allocate(uint32_t tasklet, const HeapRecord& record) {
  const auto [kind, object, bytes] = record;
  if (!heap_.could_hold(object, bytes)) {
    throw HeapError(fmt::format(
        "the allocator gave tasklet {} {} bytes at {:#x}, which is misaligned or outside the heap",
        tasklet, bytes, object));
  }
  if (index_.first_overlap(object, bytes) != 0) return false;
  if (!floating_.empty() && floating_.contains(object)) {
    const auto reported = reporters_.find(object);
    if (reported != reporters_.end() && (reported->second & ~(1U << tasklet)) != 0) return false;
    remove_floating(object);
  }
  const bool is_young = heap_.is_young(object);
  if (kind == gc::Record::Padded) {
    if (!is_young) padding_bytes_ += bytes;
    return true;
  }
  index_.add(object, bytes, ObjectIndex::State::Fresh);
  is_young ? set_owner(object, tasklet) : new_objects_.push_back({object, object + bytes});
  // A young object's slots are never looked up, but a message's copy must be split into objects.
  const bool is_listed = !is_young || heap_.map().deliveries_address != 0;
  if (is_listed) undescribed_[tasklet].allocations.push_back({object, object + bytes});
  undescribed_[tasklet].is_last_complete = !is_listed;
  return true;
}

void MutatorLog::describe_objects(std::optional<uint32_t> only_stopped) {
  for (uint32_t tasklet = 0; tasklet < undescribed_.size(); ++tasklet) {
    auto& [allocations, is_last_complete] = undescribed_[tasklet];
    if (allocations.empty()) continue;
    const bool is_stopped = tasklet == only_stopped.value_or(tasklet);
    const auto end = allocations.end() - (is_stopped || is_last_complete ? 0 : 1);
    std::for_each(allocations.begin(), end, [&](const gc::Region& one) { describe(one); });
    allocations.erase(allocations.begin(), end);
  }
}

void MutatorLog::describe(const gc::Region& allocation) {
  const auto [start, end] = allocation;
  // A collector may have freed it since, and have given its memory to another object.
  if (!index_.is_object(start) || index_.bytes_of(start) != end - start) return;
  // Nearly every allocation is one object, which the index has already.
  if (const Shape first = heap_.shape(start); first.bytes == end - start && !first.is_filler()) {
    if (!heap_.is_young(start)) index_.add_slots(start, first);
    return;
  }
  const uint32_t owner = owner_of(start);
  index_.erase(start, end - start);
  heap_.walk(start, end, [&](gc::Ref object, const Shape& shape) {
    index_.add(object, shape.bytes, ObjectIndex::State::Fresh);
    heap_.is_young(object) ? set_owner(object, owner) : index_.add_slots(object, shape);
  });
}

void MutatorLog::add_floating(gc::Ref object, uint32_t bytes) {
  if (floating_.emplace(object, bytes).second) floating_bytes_ += bytes;
}

void MutatorLog::remove_floating(gc::Ref object) {
  if (const auto entry = floating_.extract(object)) floating_bytes_ -= entry.mapped();
}

void MutatorLog::clear_floating() {
  floating_.clear();
  floating_bytes_ = 0;
}

void MutatorLog::fail_overlap(uint32_t tasklet, const HeapRecord& record) const {
  const gc::Ref holder = index_.first_overlap(record.address, record.bytes);
  throw HeapError(fmt::format(
      "the allocator gave tasklet {} {} bytes at {:#x}, but the object at {:#x} still has that "
      "memory: it {}",
      tasklet, record.bytes, record.address, holder,
      index_.is_fresh(holder)
          ? "was allocated since the last collection, so the same memory was given out twice"
          : "was live at the last collection that condemned it"));
}

}  // namespace pimgc
