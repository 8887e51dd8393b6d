// A complete binary tree of 24-byte nodes, all of which one collection finds alive.
/* pimgc { "options": {"nodes": {"default": 63, "min": 1, "max": 63}} } */
#pragma once

#include "gc/runtime/mutator.hpp"

namespace workload {

struct Node : gc::Class<4, 0, 1> {};

/// The heap has room for all of it, so nothing moves meanwhile.
inline gc::Ref build(uint32_t number) {
  if (number > option::nodes) return 0;
  const gc::Ref node = gc::allocate<Node>();
  gc::store(node, 0, build(2 * number));
  gc::store(node, 1, build((2 * number) + 1));
  return node;
}

inline uint32_t run(uint32_t /*mutator*/) {
  const gc::Root tree(build(1));
  gc::collect();
  return 0;
}

}  // namespace workload
