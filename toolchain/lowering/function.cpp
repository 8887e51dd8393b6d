#include "toolchain/lowering/function.hpp"

#include <fmt/core.h>

#include <utility>

#include "models/isa/text.hpp"
#include "support/text.hpp"
#include "toolchain/assembler/source.hpp"

namespace pimgc::toolchain {
namespace {

isa::RegisterSet set_of(uint8_t number) { return number < isa::kWorkRegisters ? 1U << number : 0; }

}  // namespace

std::string Value::text() const {
  if (reg) return isa::register_name(*reg);
  if (symbol.empty()) return std::to_string(number);
  // The parentheses keep a variable called `id` or `z` from reading as a register or a condition.
  return number == 0 ? fmt::format("({})", symbol) : fmt::format("({}{:+})", symbol, number);
}

std::optional<Value> add_constants(const Value& a, const Value& b) {
  if (a.reg || b.reg || (!a.symbol.empty() && !b.symbol.empty())) return std::nullopt;
  return Value{{}, a.symbol + b.symbol, static_cast<int32_t>(int64_t{a.number} + b.number)};
}

Statement Statement::opaque(std::string text) {
  Statement statement{Kind::Opaque, std::move(text)};
  for (const std::string& word : names_in(statement.name)) {
    if (const auto number = isa::parse_register(word)) statement.mentions |= set_of(*number);
    if (const auto pair = isa::parse_pair(word)) statement.mentions |= 3U << *pair;
    if (word.starts_with(".LBB") || word.starts_with(".Ltmp")) statement.target = word;
  }
  return statement;
}

isa::RegisterSet Statement::reads() const {
  isa::RegisterSet read = mentions;
  for (const Value& source : sources) read |= source.reg ? set_of(*source.reg) : 0;
  return read;
}

std::string Statement::text() const {
  if (kind == Kind::Label) return name + ':';
  if (kind == Kind::Mark || kind == Kind::Opaque) return name;
  std::vector<std::string> operands;
  if (destination) operands.push_back(isa::register_name(*destination));
  for (const Value& source : sources) operands.push_back(source.text());
  if (!condition.empty()) operands.push_back(condition);
  if (!target.empty()) operands.push_back('(' + target + ')');
  return name + ' ' + join(operands, ", ");
}

bool Statement::is_encodable() const {
  // Only WRAM is loaded from or stored to, and only there is a symbol's address known to be small.
  Statement worst = *this;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].symbol.empty()) continue;
    const bool is_offset = (kind == Kind::Load || kind == Kind::Store) && i == 1;
    const bool is_near = sources[i].number > -(1 << 22) && sources[i].number < 1 << 22;
    worst.sources[i] = Value::of_number(is_offset && is_near ? 0xffff : 0x7fff'ffff);
  }
  const auto number_or_label = [](std::string_view operand) {
    return operand.starts_with('(') ? 0 : parse_integer(operand);
  };
  return isa::encode(worst.text(), number_or_label).has_value();
}

}  // namespace pimgc::toolchain
