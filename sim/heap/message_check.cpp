#include "sim/heap/message_check.hpp"

#include <fmt/core.h>

#include <cstddef>

namespace pimgc {
namespace {

constexpr uint32_t kOriginal = offsetof(gc::Delivery, original);
constexpr uint32_t kCopy = offsetof(gc::Delivery, copy);

}  // namespace

MessageCheck::MessageCheck(const HeapView& heap, uint32_t delivery)
    : heap_(heap), delivery_(delivery), originals_(heap, {delivery + kOriginal}) {
  for (const Search::Found& found : originals_.found()) {
    std::vector<uint32_t>& words = words_.emplace_back(heap.shape(found.object).bytes / 4);
    for (uint32_t i = 0; i < words.size(); ++i) words[i] = heap.word(found.object + 4 * i);
  }
}

void MessageCheck::check_delivered() const {
  check_originals();
  const Search copies(heap_, {delivery_ + kCopy});
  // Each match of an object shows that the two searches number its neighbours alike.
  for (size_t i = 0; i < originals_.found().size(); ++i) {
    check_copy(originals_.found()[i].object, copies, copies.found().at(i).object);
  }
}

void MessageCheck::check_originals() const {
  for (size_t number = 0; number < words_.size(); ++number) {
    const gc::Ref object = originals_.found()[number].object;
    for (uint32_t i = 0; i < words_[number].size(); ++i) {
      const uint32_t now = heap_.word(object + 4 * i);
      if (now == words_[number][i]) continue;
      throw HeapError(
          fmt::format("word {} of the sender's object at {:#x} was changed from {:#x} to {:#x}", i,
                      object, words_[number][i], now));
    }
  }
}

void MessageCheck::check_copy(gc::Ref object, const Search& copies, gc::Ref copy) const {
  if (originals_.number_of(copy) != 0) {
    throw HeapError(fmt::format("the copy shares the object at {:#x} with the sender", copy));
  }
  const auto fail = [&](const std::string& part) {
    throw HeapError(
        fmt::format("the object at {:#x} and its copy at {:#x} differ in {}", object, copy, part));
  };
  const Shape shape = heap_.shape(object);
  if (heap_.shape(copy).header != shape.header) fail("their headers");
  for (uint32_t field = 0; field < shape.fields(); ++field) {
    const uint32_t was = heap_.word(gc::field_address(object, field));
    const uint32_t now = heap_.word(gc::field_address(copy, field));
    const bool same =
        shape.is_slot(field) ? originals_.number_of(was) == copies.number_of(now) : was == now;
    if (!same) fail(fmt::format("field {}", field));
  }
}

}  // namespace pimgc
