#include "toolchain/lowering/peepholes.hpp"

#include <map>
#include <utility>

#include "toolchain/lowering/constants.hpp"

namespace pimgc::toolchain {
namespace {

using Kind = Statement::Kind;

constexpr int kRounds = 3;

void remove_unused_results(Function& function, const Flow& flow) {
  std::vector<Statement> kept;
  for (size_t i = 0; i < function.body.size(); ++i) {
    Statement& statement = function.body[i];
    const bool unused = statement.kind == Kind::Compute && statement.target.empty() &&
                        !flow.is_live_after(i, statement.destination.value_or(isa::kZero));
    if (!unused) kept.push_back(std::move(statement));
  }
  function.body = std::move(kept);
}

/// Two neighbours, the first of which computes `result`.
struct Neighbours {
  const Statement& first;
  const Statement& second;
  Value result;
  bool result_is_needed;  ///< After the second.
};

/// An operation and the jump after it, or the branch on its result.
std::optional<Statement> fuse_with_branch(const Neighbours& pair) {
  static const std::map<std::string, std::string> tests_of_result = {
      {"z", "z"}, {"nz", "nz"}, {"lts", "mi"}, {"ges", "pl"}};
  const Statement& branch = pair.second;
  Statement fused = pair.first;
  fused.target = branch.target;
  if (branch.kind == Kind::Jump) {
    fused.condition = "true";
    return fused;
  }
  const auto test = tests_of_result.find(branch.condition);
  if (branch.name != "sub" || branch.destination != isa::kZero || test == tests_of_result.end() ||
      branch.sources != std::vector{pair.result, Value::of_number(0)}) {
    return std::nullopt;
  }
  fused.condition = test->second;
  if (fused.is_encodable() || pair.result_is_needed) return fused;
  fused.destination = isa::kZero;  // Which leaves more bits for the immediate.
  return fused;
}

/// A shift and the addition or subtraction of its result.
std::optional<Statement> fuse_shift(const Neighbours& pair) {
  const Statement& shift = pair.first;
  const Statement& sum = pair.second;
  if ((shift.name != "lsl" && shift.name != "lsr") || pair.result_is_needed ||
      (!sum.is_plain("add") && !sum.is_plain("sub"))) {
    return std::nullopt;
  }
  const size_t shifted = sum.name == "add" && sum.sources[0] == pair.result ? 0 : 1;
  const Value& other = sum.sources[1 - shifted];
  if (sum.sources[shifted] != pair.result || other == pair.result) return std::nullopt;
  return Statement{Kind::Compute,
                   shift.name + '_' + sum.name,
                   sum.destination,
                   {other, shift.sources[0], shift.sources[1]}};
}

/// The addition of a constant, and the access at its result.
std::optional<Statement> fuse_address(const Neighbours& pair) {
  Statement access = pair.second;
  const bool is_stored = access.kind == Kind::Store && access.sources[2] == pair.result;
  if (pair.first.name != "add" || (access.kind != Kind::Load && access.kind != Kind::Store) ||
      access.sources[0] != pair.result || is_stored || pair.result_is_needed) {
    return std::nullopt;
  }
  const std::optional<Value> offset = add_constants(pair.first.sources[1], access.sources[1]);
  if (!offset) return std::nullopt;
  access.sources[0] = pair.first.sources[0];
  access.sources[1] = *offset;
  return access;
}

std::optional<Statement> fuse_at(const Function& function, const Flow& flow, size_t index) {
  const Statement& first = function.body[index];
  if (index + 1 == function.body.size() || !first.is_plain(first.name)) return std::nullopt;
  const Statement& second = function.body[index + 1];
  const uint8_t result = first.destination.value_or(isa::kZero);
  const Neighbours pair{first, second, Value::of_register(result),
                        second.destination != result && flow.is_live_after(index + 1, result)};
  for (const auto fuse : {fuse_with_branch, fuse_shift, fuse_address}) {
    std::optional<Statement> fused = fuse(pair);
    if (fused && fused->is_encodable()) return fused;
  }
  return std::nullopt;
}

void fuse_neighbours(Function& function, const Flow& flow) {
  std::vector<Statement> body;
  for (size_t i = 0; i < function.body.size(); ++i) {
    const std::optional<Statement> fused = fuse_at(function, flow, i);
    body.push_back(fused ? *fused : function.body[i]);
    if (fused) ++i;
  }
  function.body = std::move(body);
}

}  // namespace

void optimise(Function& function, const ArgumentUse& argument_use) {
  for (int round = 0; round < kRounds; ++round) {
    fold_constants(function, Flow(function, argument_use));
    remove_unused_results(function, Flow(function, argument_use));
    // The first round only folds, since a fused jump has little room for constants.
    if (round > 0) fuse_neighbours(function, Flow(function, argument_use));
  }
}

void anchor_marks(Function& function) {
  std::vector<Statement>& body = function.body;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i].kind != Kind::Mark) continue;
    if (i + 1 < body.size() && body[i + 1].kind != Kind::Label) continue;
    // An event is counted as often one instruction earlier, which saves the nop.
    const auto runs_straight_on = [](const Statement& previous) {
      return previous.target.empty() &&
             (previous.kind == Kind::Compute || previous.kind == Kind::Load ||
              previous.kind == Kind::Store);
    };
    if (body[i].name.starts_with(".mark count") && i > 0 && runs_straight_on(body[i - 1])) {
      std::swap(body[i - 1], body[i]);
    } else {
      body.insert(body.begin() + static_cast<ptrdiff_t>(i) + 1, Statement::opaque("nop"));
    }
  }
}

}  // namespace pimgc::toolchain
