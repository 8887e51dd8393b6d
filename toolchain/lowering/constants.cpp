#include "toolchain/lowering/constants.hpp"

#include <array>
#include <map>
#include <set>
#include <utility>

namespace pimgc::toolchain {
namespace {

using Kind = Statement::Kind;

/// The registers whose values are known before a statement.
using Known = std::map<uint8_t, Value>;

std::optional<Value> constant_of(const Value& value, const Known& known) {
  if (!value.reg) return value;
  if (value.reg == isa::kZero) return Value::of_number(0);
  const auto found = known.find(*value.reg);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Value> constant_result(const Statement& statement, const Known& known) {
  const bool yields_flag = !statement.condition.empty() && statement.target.empty();
  if (statement.kind != Kind::Compute || yields_flag) return std::nullopt;
  std::optional<Value> first = constant_of(statement.sources[0], known);
  if (statement.name == "move" || !first) return first;
  if (statement.name != "add") return std::nullopt;
  const std::optional<Value> second = constant_of(statement.sources[1], known);
  return second ? add_constants(*first, *second) : std::nullopt;
}

Known known_after(const Statement& statement, Known known) {
  const std::optional<Value> result = constant_result(statement, known);
  const isa::RegisterSet lost = overwritten_by(statement) | statement.mentions;
  std::erase_if(known, [&](const auto& entry) { return (lost >> entry.first & 1) != 0; });
  if (result && statement.destination && lost != 0) known[*statement.destination] = *result;
  return known;
}

/// None for a statement that is never reached.
std::vector<std::optional<Known>> propagate(const Function& function, const Flow& flow) {
  std::vector<std::optional<Known>> before(function.body.size());
  before[0].emplace();
  for (std::set<size_t> pending = {0}; !pending.empty();) {
    const size_t index = pending.extract(pending.begin()).value();
    const Known after = known_after(function.body[index], before[index].value_or(Known()));
    for (const size_t successor : flow.successors(index)) {
      std::optional<Known>& known = before[successor];
      const auto disagrees = [&](const auto& entry) {
        const auto found = after.find(entry.first);
        return found == after.end() || found->second != entry.second;
      };
      if (!known) {
        known = after;
      } else if (std::erase_if(*known, disagrees) == 0) {
        continue;
      }
      pending.insert(successor);
    }
  }
  return before;
}

/// The condition that asks the same with the operands exchanged; empty if there is none.
std::string mirrored(const std::string& condition) {
  if (condition == "z" || condition == "nz") return condition;
  if (condition.size() != 3 || (condition[0] != 'l' && condition[0] != 'g')) return "";
  return (condition[0] == 'l' ? 'g' : 'l') + condition.substr(1);
}

/// Equivalent statements that read fewer registers, best first.
std::vector<Statement> rewrites(const Statement& statement, const Known& known) {
  std::vector<Statement> found;
  const auto offer = [&](std::string name, std::vector<Value> sources) -> Statement& {
    Statement& rewritten = found.emplace_back(statement);
    rewritten.name = std::move(name);
    rewritten.sources = std::move(sources);
    return rewritten;
  };
  const std::string& name = statement.name;
  const std::vector<Value>& sources = statement.sources;
  const auto folded = [&](size_t index) {
    const bool is_work_register =
        index < sources.size() && sources[index].reg.value_or(isa::kZero) < isa::kZero;
    return is_work_register ? constant_of(sources[index], known) : std::nullopt;
  };
  const std::array constants = {folded(0), folded(1), folded(2)};
  const auto& [first, second, third] = constants;
  const Value zero = Value::of_register(isa::kZero);

  if (statement.kind == Kind::Load || statement.kind == Kind::Store) {
    if (third) offer(name, {sources[0], sources[1], *third});
    if (const auto address = first ? add_constants(*first, sources[1]) : std::nullopt) {
      Statement& absolute = offer(name, sources);
      absolute.sources[0] = zero;
      absolute.sources[1] = *address;
    }
  }
  if (statement.kind != Kind::Compute) return found;

  const bool is_plain = statement.condition.empty();
  const std::optional<Value> result = constant_result(statement, known);
  if (result && is_plain && statement.reads() != 0) offer("move", {*result});
  if (sources.size() != 2) return found;
  if (second && second->is_number() && statement.is_plain("sub")) {
    offer("add", {sources[0], Value::of_number(-int64_t{second->number})});
  }
  if (second && sources[0].reg) offer(name, {sources[0], *second});
  if (!first || !sources[1].reg) return found;
  if (name == "add" || name == "and" || name == "or" || name == "xor") {
    offer(name, {sources[1], *first});
  } else if (statement.is_plain("sub")) {
    offer(name, {*first, sources[1]});
  } else if (name == "sub" && (statement.target.empty() || statement.destination == isa::kZero)) {
    const std::string condition = mirrored(statement.condition);
    if (!condition.empty()) offer(name, {sources[1], *first}).condition = condition;
  }
  if (*first == Value::of_number(0)) offer(name, {zero, sources[1]});
  if (*first == Value::of_number(1)) offer(name, {Value::of_register(isa::kZero + 1), sources[1]});
  return found;
}

}  // namespace

void fold_constants(Function& function, const Flow& flow) {
  if (function.body.empty()) return;
  const std::vector<std::optional<Known>> before = propagate(function, flow);
  for (size_t i = 0; i < function.body.size(); ++i) {
    for (Statement& rewritten : rewrites(function.body[i], before[i].value_or(Known()))) {
      if (!rewritten.is_encodable()) continue;
      function.body[i] = std::move(rewritten);
      break;
    }
  }
}

}  // namespace pimgc::toolchain
