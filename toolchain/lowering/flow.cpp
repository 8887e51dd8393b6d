#include "toolchain/lowering/flow.hpp"

namespace pimgc::toolchain {
namespace {

using Kind = Statement::Kind;

constexpr isa::RegisterSet kResults = 0b11;
constexpr isa::RegisterSet kCalleeSaved = 0xff << 14;

isa::RegisterSet used_by(const Statement& statement, const ArgumentUse& argument_use) {
  const isa::RegisterSet read = statement.reads() | 1U << isa::kStackPointer;
  if (statement.kind != Kind::Call && statement.kind != Kind::Leave) return read;
  const Value& callee = statement.sources[0];
  const auto known = argument_use.find(callee.symbol);
  const isa::RegisterSet arguments = known == argument_use.end() ? kArguments : known->second;
  if (statement.kind == Kind::Call) return read | arguments;
  const bool returns = callee.reg == isa::kReturnAddress;
  return read | kCalleeSaved | 1U << isa::kReturnAddress | (returns ? kResults : arguments);
}

}  // namespace

isa::RegisterSet overwritten_by(const Statement& statement) {
  if (statement.kind == Kind::Call) return kLostInCalls;
  const uint8_t destination = statement.destination.value_or(isa::kZero);
  return destination == isa::kZero ? 0 : 1U << destination;
}

Flow::Flow(const Function& function, const ArgumentUse& argument_use)
    : successors_(function.body.size()), live_before_(function.body.size()) {
  const std::vector<Statement>& body = function.body;
  std::map<std::string, size_t> labels;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i].kind == Kind::Label) labels[body[i].name] = i;
  }
  for (size_t i = 0; i < body.size(); ++i) {
    const auto lead_to = [&](const std::string& label) {
      if (const auto found = labels.find(label); found != labels.end()) {
        successors_[i].push_back(found->second);
      }
    };
    lead_to(body[i].target);
    if (body[i].kind == Kind::Leave) {
      if (!body[i].sources[0].reg) continue;
      for (const std::string& label : function.table_targets) lead_to(label);
    } else if (body[i].kind != Kind::Jump && body[i].condition != "true" && i + 1 < body.size()) {
      successors_[i].push_back(i + 1);
    }
  }

  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = body.size(); i-- > 0;) {
      const isa::RegisterSet live =
          (live_after(i) & ~overwritten_by(body[i])) | used_by(body[i], argument_use);
      changed |= live != live_before_[i];
      live_before_[i] = live;
    }
  }
}

isa::RegisterSet Flow::live_after(size_t index) const {
  isa::RegisterSet live = 0;
  for (const size_t successor : successors_[index]) live |= live_before_[successor];
  return live;
}

}  // namespace pimgc::toolchain
