// One actor sends a ring of two objects to another, with a choice of faults in the copy.
/* pimgc {
  "actors": true,
  "options": {
    "fault": {"default": "none", "choices": ["none", "shared", "wrong", "no-undo", "stray"]}
  }
} */
#pragma once

#include "gc/runtime/messages.hpp"

namespace workload {

struct Node : gc::Class<2, 0> {};

inline gc::Ref bystander;

struct BrokenCopy {
  static void copy(gc::Ref root, gc::GraphSize size, gc::Extent& room) {
    gc::UndoLogCopy::copy(root, size, room);
    if (option::fault == "shared") gc::store_word(room.start, 0, gc::load(root, 0));
    if (option::fault == "wrong") gc::store_word(room.start, 1, 7);
    if (option::fault == "stray") gc::store_word(bystander, 1, 7);
    if (option::fault == "no-undo") {
      gc::write_head<"damage">(root, {gc::read_head<"damage">(root).header, room.start});
    }
  }
};

inline uint32_t run(uint32_t actor) {
  using Channel = gc::Channel<BrokenCopy>;
  if (actor == 1) return gc::load(Channel::receive(0), 1);
  bystander = gc::allocate<Node>();
  const gc::Root first(gc::allocate<Node>());
  const gc::Root second(gc::allocate<Node>());
  gc::store(first.get(), 0, second.get());
  gc::store(second.get(), 0, first.get());
  Channel::send(1, first, {2, 2 * Node::kBytes});
  return 0;
}

}  // namespace workload
