/* pimgc {
  "options": {
    "act": {"default": "recurse",
            "choices": ["recurse", "misalign", "overrun", "relock", "park", "stale", "huge"]}
  }
} */
#pragma once

#include "gc/runtime/mutator.hpp"

namespace workload {

[[gnu::noinline]] inline uint32_t recurse(uint32_t depth) {
  const gc::Root root;
  return depth == 0 ? 0 : recurse(depth - 1) + 1;
}

[[gnu::noinline]] inline uint32_t run(uint32_t /*mutator*/) {
  if (option::act == "recurse") return recurse(gc::launch.young_bytes);
  if (option::act == "misalign") return gc::wram(gc::launch.seed);
  if (option::act == "overrun") return gc::load(1U << 28, 0);
  if (option::act == "park") gc::park();
  if (option::act == "huge") return gc::allocate_words(~0U);
  if (option::act == "relock") {
    const gc::Lock<gc::Locks::User> outer;
    const gc::Lock<gc::Locks::User> inner;
  }
  if (option::act == "stale") {
    const gc::Ref unrooted = gc::allocate_words(1);
    gc::collect();
    const gc::Root root(unrooted);
    gc::collect();
  }
  return 0;
}

}  // namespace workload
