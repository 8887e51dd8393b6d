// An instruction's shape is all of it but its operands. The compiler specialises `evaluate` for
// each common shape; the others share one handler, which reads the shape as it runs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>

#include "models/isa/instruction.hpp"

namespace pimgc::dpu::fast {

struct Shape {
  isa::Op op = isa::Op::Illegal;
  isa::Destination destination = isa::Destination::None;
  isa::Source source = isa::Source::None;
  isa::Suffix suffix = isa::Suffix::Plain;
  isa::Condition condition = isa::Condition::False;
  bool big_endian = false;
  bool checks_stack = false;
  bool has_actions = false;

  constexpr Shape with(isa::Op other) const {
    Shape shape = *this;
    shape.op = other;
    return shape;
  }
  bool operator==(const Shape&) const = default;
};

constexpr bool accesses_wram(isa::Op op) { return op >= isa::Op::Lbs && op <= isa::Op::Sd; }
constexpr bool is_transfer(isa::Op op) { return op == isa::Op::Ldma || op == isa::Op::Sdma; }
constexpr bool is_load(isa::Op op) { return op >= isa::Op::Lbs && op <= isa::Op::Ld; }
/// For a load or a store.
constexpr uint32_t access_bytes(isa::Op op) {
  using enum isa::Op;
  if (op == Lbs || op == Lbu || op == Sb) return 1;
  if (op == Lhs || op == Lhu || op == Sh) return 2;
  return op == Lw || op == Sw ? 4 : 8;
}
/// Whether the operation always touches what tasklets share, so that no sprint can run it.
constexpr bool needs_turn(isa::Op op) {
  return is_transfer(op) ||
         (op >= isa::Op::Acquire && op <= isa::Op::TimeCfg && op != isa::Op::Release);
}

// These lack only an op.
inline constexpr Shape kTransferShape{.source = isa::Source::Register};
inline constexpr Shape kLockShape{
    .source = isa::Source::Immediate, .suffix = isa::Suffix::Jump, .condition = isa::Condition::Nz};

/// What compilers emit most. The list affects only speed.
class CommonShapes {
 public:
  constexpr CommonShapes() {
    using enum isa::Op;
    using enum isa::Condition;
    using To = isa::Destination;
    using From = isa::Source;
    constexpr isa::Suffix kJump = isa::Suffix::Jump;

    for (const From source : {From::Register, From::Immediate}) {
      add({Add, Addc, Sub, Subc, Rsub, And, Andn, Or, Xor, Asr, Lsl, Lsr},
          {.destination = To::Register, .source = source});
      add({Sb, Sh, Sw}, {.source = source});
      for (const isa::Condition condition : {Z, Nz, Ltu, Geu, Lts, Ges, Les, Gts, Leu, Gtu}) {
        add({Sub}, {{}, To::None, source, kJump, condition});
      }
      for (const isa::Condition condition : {True, Z, Nz}) {
        add({Add, And, Or}, {{}, To::Register, source, kJump, condition});
      }
      for (const isa::Condition condition : {Z, Nz, Ltu}) {
        add({Sub}, {{}, To::Register, source, isa::Suffix::Set, condition});
      }
    }
    for (const isa::Condition condition : {Z, Nz}) {
      add({And}, {{}, To::None, From::Immediate, kJump, condition});
    }
    add({LslAdd, LsrAdd, Mul}, {{}, To::Register, From::Register});
    add({Lbs, Lbu, Lhs, Lhu, Lw, Clz, Extub, Extuh}, {{}, To::Register});
    add({Ld}, {{}, To::Pair});
    add({Sd}, {.source = From::Pair});
    add({Sd}, {.source = From::Immediate});
    add({Movd, MulStep, DivStep}, {{}, To::Pair, From::Pair, kJump, False});
    add({MulStep}, {{}, To::Pair, From::Pair, kJump, Z});
    add({Call}, {{}, To::None, From::Immediate});
    add({Call}, {{}, To::Register, From::Immediate});
    add({Add}, {.destination = To::Register, .source = From::Immediate, .checks_stack = true});
    add({Ldma, Sdma}, kTransferShape);
    add({Acquire, Release}, kLockShape);
    add({Time}, {{}, To::Register});
  }

  constexpr size_t size() const { return size_; }
  constexpr const Shape& operator[](size_t index) const { return shapes_.at(index); }
  /// size() if the shape is not common.
  size_t index_of(const Shape& shape) const {
    return std::find(shapes_.begin(), shapes_.begin() + size_, shape) - shapes_.begin();
  }

 private:
  constexpr void add(std::initializer_list<isa::Op> ops, const Shape& shape) {
    for (const isa::Op op : ops) shapes_.at(size_++) = shape.with(op);
  }

  std::array<Shape, 128> shapes_{};
  size_t size_ = 0;
};

inline constexpr CommonShapes kCommonShapes;

/// A shape in the form of a type, whose fields the compiler folds before it inlines anything.
template <Shape kShape>
struct FixedShape {
  // NOLINTBEGIN(readability-identifier-naming): these stand in for the fields of Shape.
  static constexpr isa::Op op = kShape.op;
  static constexpr isa::Destination destination = kShape.destination;
  static constexpr isa::Source source = kShape.source;
  static constexpr isa::Suffix suffix = kShape.suffix;
  static constexpr isa::Condition condition = kShape.condition;
  static constexpr bool big_endian = kShape.big_endian;
  static constexpr bool checks_stack = kShape.checks_stack;
  static constexpr bool has_actions = kShape.has_actions;
  // NOLINTEND(readability-identifier-naming)

  explicit constexpr FixedShape(const Shape& /*same*/) {}
};

/// Gives `specialise.operator()<S>()`, where S is the FixedShape of `shape` if that is common, and
/// otherwise Shape.
template <class Specialise>
auto handler_for(const Shape& shape, Specialise specialise) {
  const auto tabulate = [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array {
      specialise.template operator()<FixedShape<kCommonShapes[kIndex]>>()...,
      specialise.template operator()<Shape>()
    };
  };
  static const auto kHandlers = tabulate(std::make_index_sequence<kCommonShapes.size()>());
  return kHandlers[kCommonShapes.index_of(shape)];
}

}  // namespace pimgc::dpu::fast
