// The index keeps bit sets for blocks of 256 bytes, so its edge cases are at their borders.
#include "sim/verify/object_index.hpp"

#include <map>
#include <set>

#include "tests/helpers/random_assembly.hpp"
#include "tests/helpers/test.hpp"

namespace pimgc::test {
namespace {

constexpr uint32_t kStart = 0x11e00;
constexpr uint32_t kEnd = 0x13000;

/// What the index should know, kept in the plainest way.
struct Model {
  gc::Ref object_at(uint32_t address) const {
    auto after = bytes.upper_bound(address);
    if (after == bytes.begin()) return 0;
    const auto [object, size] = *--after;
    return address < object + size ? object : 0;
  }

  gc::Ref first_overlap(uint32_t start, uint32_t size) const {
    for (uint32_t address = start; address < start + size; address += kGranuleBytes) {
      if (const gc::Ref object = object_at(address)) return object;
    }
    return 0;
  }

  std::map<gc::Ref, uint32_t> bytes;
  std::set<uint32_t> slots;
  std::set<gc::Ref> fresh;
};

void add_random_object(Dice& dice, ObjectIndex& index, Model& model) {
  const gc::Ref object = kStart + kGranuleBytes * dice.below(400);
  const uint32_t words = dice.below(dice.pick({6, 40, 200}));
  ClassLayout layout{gc::object_bytes(words), {}};
  for (uint32_t left = 1 + dice.below(words / 32 + 1); left > 0; --left) {
    layout.slot_bits.push_back(dice.bits());
  }
  const Shape shape{gc::kRefArray + words, layout.bytes, words, dice.one_in(3) ? nullptr : &layout};
  const gc::Ref other = model.first_overlap(object, shape.bytes);
  REQUIRE(index.first_overlap(object, shape.bytes) == other);
  if (other != 0) return;

  const bool is_fresh = dice.one_in(2);
  index.add(object, shape.bytes, is_fresh ? ObjectIndex::State::Fresh : ObjectIndex::State::Stored);
  index.add_slots(object, shape);
  model.bytes[object] = shape.bytes;
  if (is_fresh) model.fresh.insert(object);
  for (uint32_t field = 0; field < words; ++field) {
    if (shape.is_slot(field)) model.slots.insert(gc::field_address(object, field));
  }
}

void erase_random_object(Dice& dice, ObjectIndex& index, Model& model) {
  const gc::Ref object = model.object_at(kStart + dice.below(kEnd - kStart));
  if (object == 0) return;
  const uint32_t bytes = model.bytes.at(object);
  const bool only_if_fresh = dice.one_in(2);
  only_if_fresh ? index.erase_fresh(object, bytes) : index.erase(object, bytes);
  if (model.fresh.erase(object) == 0 && only_if_fresh) return;
  model.bytes.erase(object);
  model.slots.erase(model.slots.lower_bound(object), model.slots.lower_bound(object + bytes));
}

}  // namespace

TEST_CASE("the index of objects agrees with a plain map, across the borders of its blocks") {
  const HeapMap map{
      .classes = ClassTable(0x10000), .old = {0x10400, 0x20000}, .mram_base = 0x10000};
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    ObjectIndex index(map);
    Model model;
    for (int step = 0; step < 200; ++step) {
      dice.one_in(3) ? erase_random_object(dice, index, model)
                     : add_random_object(dice, index, model);
    }

    std::map<gc::Ref, uint32_t> bytes;
    uint64_t total = 0;
    index.for_each_object([&](gc::Ref object) { total += bytes[object] = index.bytes_of(object); });
    REQUIRE(bytes.size() > 5);
    CHECK(bytes == model.bytes);
    CHECK(index.old_bytes() == total);
    for (uint32_t address = kStart; address < kEnd; address += 4) {
      const gc::Ref object = model.object_at(address);
      if (index.object_at(address) != object ||
          index.is_slot(address) != model.slots.contains(address) ||
          index.is_fresh(address) != model.fresh.contains(object)) {
        FAIL("seed " << seed << ", address " << address);
      }
    }
  }
}

}  // namespace pimgc::test
