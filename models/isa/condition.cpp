#include "models/isa/condition.hpp"

#include <array>

namespace pimgc::isa {
namespace {

using enum Condition;

constexpr std::array<std::string_view, static_cast<size_t>(Nc14) + 1> kNames = {
    "false", "true", "z",   "nz",   "xz",    "xnz",  "pl",    "mi",    "e",    "o",
    "sz",    "snz",  "spl", "smi",  "se",    "so",   "ov",    "nov",   "c",    "nc",
    "ltu",   "geu",  "lts", "ges",  "les",   "gts",  "leu",   "gtu",   "xles", "xgts",
    "xleu",  "xgtu", "max", "nmax", "nsh32", "sh32", "small", "large", "nc5",  "nc6",
    "nc7",   "nc8",  "nc9", "nc10", "nc11",  "nc12", "nc13",  "nc14"};

std::string_view synonym(Condition condition) {
  switch (condition) {
    case Z: return "eq";
    case Nz: return "neq";
    case Ltu: return "nc";
    case Geu: return "c";
    default: return condition_name(condition);
  }
}

ConditionClasses make_classes() {
  const ConditionClass never(0, {False});
  const ConditionClass always(1, {True});
  const ConditionClass sign(8, {Pl, Mi});
  const ConditionClass source(12, {Sz, Snz, Spl, Smi});
  const ConditionClass common = always + ConditionClass(2, {Z, Nz, Xz, Xnz}) + source;
  const ConditionClass logic = common + sign;
  const ConditionClass shift = logic + ConditionClass(24, {E, O}) + ConditionClass(30, {Se, So});
  const ConditionClass set = ConditionClass(6, {Z, Nz}) + ConditionClass(10, {Xz, Xnz});
  const ConditionClass compare(
      18, {Ov, Nov, Ltu, Geu, Lts, Ges, Les, Gts, Leu, Gtu, Xles, Xgts, Xleu, Xgtu});
  const ConditionClass carry(
      18, {Ov, Nov, C, Nc, Nc5, Nc6, Nc7, Nc8, Nc9, Nc10, Nc11, Nc12, Nc13, Nc14});
  return {
      .acquire = {1, {True, Z, Nz}},
      .release = {0, {Nz}},
      .boot = never + common,
      .always = always,
      .always_or_never = never + always,
      .step = never + always + source,
      .shift_add = always + source,
      .add = logic + carry,
      .subtract = logic + compare,
      .logic = logic,
      .count = common + ConditionClass(8, {Max, Nmax}),
      .multiply = common + ConditionClass(30, {Small, Large}),
      .shift_by_immediate = shift,
      .shift_by_register = shift + ConditionClass(28, {Nsh32, Sh32}),
      .set = set,
      .set_after_subtract = set + (always + sign + source + compare).shifted(32),
  };
}

}  // namespace

std::string_view condition_name(Condition condition) {
  return kNames.at(static_cast<size_t>(condition));
}

ConditionClass::ConditionClass(uint32_t first_number, const std::vector<Condition>& conditions) {
  for (const Condition condition : conditions) members_.push_back({condition, first_number++});
}

ConditionClass ConditionClass::operator+(const ConditionClass& other) const {
  ConditionClass both = *this;
  both.members_.insert(both.members_.end(), other.members_.begin(), other.members_.end());
  return both;
}

ConditionClass ConditionClass::shifted(uint32_t distance) const {
  ConditionClass moved = *this;
  for (Member& member : moved.members_) member.number += distance;
  return moved;
}

std::optional<Condition> ConditionClass::find(uint32_t number) const {
  for (const Member& member : members_) {
    if (member.number == number) return member.condition;
  }
  return std::nullopt;
}

std::optional<uint32_t> ConditionClass::number_of(Condition condition) const {
  for (const Member& member : members_) {
    if (member.condition == condition) return member.number;
  }
  return std::nullopt;
}

std::optional<Condition> ConditionClass::parse(std::string_view name) const {
  for (const auto& [condition, number] : members_) {
    if (name == condition_name(condition) || name == synonym(condition)) return condition;
  }
  return std::nullopt;
}

const ConditionClasses& condition_classes() {
  static const ConditionClasses classes = make_classes();
  return classes;
}

}  // namespace pimgc::isa
