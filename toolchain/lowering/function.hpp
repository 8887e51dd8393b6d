// A function as a list of DPU statements whose operands the peepholes can inspect.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/isa/instruction.hpp"

namespace pimgc::toolchain {

/// The one register that clang does not allocate.
inline constexpr uint8_t kScratch = 13;

/// A register, or a constant: a number, plus a symbol's address if there is one.
struct Value {
  std::optional<uint8_t> reg;
  std::string symbol;
  int32_t number = 0;

  static Value of_register(uint8_t number) { return {number, "", 0}; }
  static Value of_number(int64_t number) { return {{}, "", static_cast<int32_t>(number)}; }

  bool is_number() const { return !reg && symbol.empty(); }
  bool operator==(const Value&) const = default;
  std::string text() const;
};

/// The sum of two constants; none if both have a symbol.
std::optional<Value> add_constants(const Value& a, const Value& b);

struct Statement {
  enum class Kind : uint8_t {
    Label,
    Mark,     ///< `name` is the whole directive.
    Compute,  ///< Its only effects are its result and, with a target, its jump.
    Load,     ///< Sources: base, offset.
    Store,    ///< Sources: base, offset, value.
    Jump,     ///< To `target`, within the function.
    Call,     ///< To its one source.
    Leave,    ///< A return, a tail call or a jump through a table: to its one source.
    Opaque,   ///< `name` is the whole text, which may read or write anything it `mentions`.
  };

  Kind kind = Kind::Compute;
  std::string name;
  std::optional<uint8_t> destination;
  std::vector<Value> sources;
  std::string condition;
  std::string target;
  isa::RegisterSet mentions = 0;
  std::string line;  ///< Such as "giy.hpp:20"; empty for that of the statement before.

  static Statement opaque(std::string text);

  bool is_plain(std::string_view mnemonic) const {
    return kind == Kind::Compute && name == mnemonic && condition.empty();
  }
  isa::RegisterSet reads() const;
  std::string text() const;
  /// Whether the DPU has this form, whatever addresses its symbols get.
  bool is_encodable() const;
};

struct Function {
  std::string name;
  std::vector<Statement> body;
  /// The labels that a jump table may lead to.
  std::set<std::string> table_targets;
};

}  // namespace pimgc::toolchain
