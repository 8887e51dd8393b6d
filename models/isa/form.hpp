// A form is one way to write one operation: a base word and the operands scattered into it.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/isa/instruction.hpp"

namespace pimgc::isa {

/// Where an operand's bits lie in the word.
class Field {
 public:
  /// `width` bits of the operand, from its bit `from`, lie at the word's bit `at`.
  struct Run {
    uint8_t from, width, at;
  };

  constexpr Field() = default;
  constexpr Field(std::initializer_list<Run> runs) {
    for (const Run& run : runs) runs_.at(count_++) = run;
  }
  constexpr Field operator+(Field other) const {
    for (const Run& run : runs()) other.runs_.at(other.count_++) = run;
    return other;
  }

  uint32_t width() const;
  Word scatter(uint32_t value) const;
  uint32_t gather(Word word) const;

 private:
  constexpr std::span<const Run> runs() const { return {runs_.data(), count_}; }

  std::array<Run, 9> runs_{};
  uint8_t count_ = 0;
};

/// The member of Instruction that an operand fills.
enum class Role : uint8_t { None, Rc, Ra, Rb, Immediate, Offset, Condition, Target, Endian };

/// How an operand is spelled, and so which values it takes.
enum class Syntax : uint8_t {
  WorkRegister,
  ConstantRegister,
  AnyRegister,
  Pair,
  Signed,
  Unsigned,
  AnySign,       ///< As wide as what it is stored in, so that 255 and -1 are the same byte.
  Address,       ///< Unsigned, printed in hexadecimal.
  Displacement,  ///< Signed, printed in hexadecimal.
  Condition,
  Endian,
  LiteralZero,
  LiteralFalse,
};

struct Operand {
  Role role = Role::None;
  Syntax syntax = Syntax::Signed;
  Field field;
  const ConditionClass* conditions = nullptr;

  /// The operand's value in `word`; none if those bits are an escape to another form.
  std::optional<int64_t> extract(Word word) const;
  /// The bits for `value`; none if it does not fit.
  std::optional<Word> insert(int64_t value) const;
};

struct Form {
  std::string mnemonic;
  Word base = 0;
  Instruction meaning;  ///< With every operand still blank.
  std::vector<Operand> operands;
  Word operand_bits = 0;
};

/// Every form of the instruction set. Where two accept the same text, the earlier is meant.
const std::vector<Form>& forms();

/// Null if the word is no instruction.
const Form* form_of(Word word);

/// Op::Illegal if the word is no instruction.
Instruction decode(Word word);

}  // namespace pimgc::isa
