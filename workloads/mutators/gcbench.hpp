// After Ellis, Kovac and Boehm's GCBench, scaled down: a tree that stretches the heap, a long-lived
// tree and array, and then short-lived trees of rising depth, built top down and bottom up.
/* pimgc {
  "summary": "Short-lived binary trees beside a long-lived tree and a large array",
  "options": {
    "depth": {"default": 12, "min": 4, "max": 20,
              "doc": "Of each mutator's long-lived tree, and the most of its short-lived ones"},
    "array_words": {"default": 100000, "min": 1, "max": 16000000,
                    "doc": "Size of each mutator's long-lived array"}
  }
} */
#pragma once

#include "workloads/mutators/common/random.hpp"

namespace workload {

struct Node : gc::Class<4, 0, 1> {
  static constexpr uint32_t kLeft = 0, kRight = 1, kValue = 2;
};

class Trees {
 public:
  explicit Trees(uint32_t mutator) : random_(mutator) {}

  [[gnu::noinline]] gc::Ref new_node() {
    return gc::allocate<Node>([&](uint32_t* fields) { fields[Node::kValue] = random_.next(); });
  }

  /// Parents come first, so old objects get young children.
  void populate(const gc::Root& parent, uint32_t depth) {
    for (uint32_t side = Node::kLeft; depth > 0 && side <= Node::kRight; ++side) {
      const gc::Root child(new_node());
      gc::store(parent.get(), side, child.get());
      populate(child, depth - 1);
    }
  }

  gc::Ref build_bottom_up(uint32_t depth) {
    if (depth == 0) return new_node();
    const gc::Root left(build_bottom_up(depth - 1));
    const gc::Root right(build_bottom_up(depth - 1));
    const gc::Root parent(new_node());
    gc::store(parent.get(), Node::kLeft, left.get());
    gc::store(parent.get(), Node::kRight, right.get());
    return parent.get();
  }

  void read_back(gc::Ref node) {
    for (; node != 0; node = gc::load(node, Node::kRight)) {
      note(gc::load(node, Node::kValue));
      read_back(gc::load(node, Node::kLeft));
    }
  }

  void note(uint32_t value) { checksum_ = mix(checksum_, value); }
  uint32_t checksum() const { return checksum_; }

 private:
  Random random_;
  uint32_t checksum_ = 0;
};

constexpr uint32_t nodes_of(uint32_t depth) { return (2U << depth) - 1; }

inline uint32_t run(uint32_t mutator) {
  constexpr uint32_t kLeastDepth = 4;
  constexpr uint32_t kArrayStride = 16;
  const uint32_t stretch_depth = option::depth + 2;
  Trees trees(mutator);
  trees.read_back(trees.build_bottom_up(stretch_depth));

  const gc::Root long_lived(trees.new_node());
  trees.populate(long_lived, option::depth);
  const gc::Root array(gc::allocate_words(option::array_words));
  for (uint32_t i = 0; i < option::array_words; i += kArrayStride)
    gc::store_word(array.get(), i, i);

  for (uint32_t depth = kLeastDepth; depth <= option::depth; depth += 2) {
    for (uint32_t left = 2 * nodes_of(stretch_depth) / nodes_of(depth); left > 0; --left) {
      gc::Root tree(trees.new_node());
      trees.populate(tree, depth);
      trees.read_back(tree.get());
      tree.set(0);
      trees.read_back(trees.build_bottom_up(depth));
    }
  }

  trees.read_back(long_lived.get());
  for (uint32_t i = 0; i < option::array_words; i += kArrayStride)
    trees.note(gc::load(array.get(), i));
  return trees.checksum();
}

}  // namespace workload
