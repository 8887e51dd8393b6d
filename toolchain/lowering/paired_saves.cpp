#include "toolchain/lowering/paired_saves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace pimgc::toolchain {
namespace {

using Kind = Statement::Kind;

/// Each saved register's offset from the stack pointer.
using Slots = std::map<uint8_t, int32_t>;

constexpr uint8_t kFirstSaved = 14;

/// The register that a `sw` or `lw` moves, and its offset from the stack pointer.
std::optional<std::pair<uint8_t, int32_t>> stack_access(const Statement& statement) {
  if (statement.name != "sw" && statement.name != "lw") return std::nullopt;
  const std::vector<Value>& sources = statement.sources;
  const auto moved = statement.kind == Kind::Store ? sources[2].reg : statement.destination;
  if (!moved || sources[0].reg != isa::kStackPointer || !sources[1].is_number()) {
    return std::nullopt;
  }
  return std::pair{*moved, sources[1].number};
}

/// The stores that follow the prologue's one move of the stack pointer, from the frame's top down.
Slots find_saves(const std::vector<Statement>& body, int32_t& frame) {
  Slots slots;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i].destination != isa::kStackPointer) continue;
    const std::vector<Value>& sources = body[i].sources;
    if (body[i].name != "add" || sources[0].reg != isa::kStackPointer || !sources[1].is_number()) {
      return {};
    }
    if (sources[1].number > 0) continue;
    if (frame != 0) return {};
    frame = -sources[1].number;
    for (int32_t offset = frame - 4; i + 1 < body.size(); offset -= 4, ++i) {
      const auto access = stack_access(body[i + 1]);
      if (!access || body[i + 1].kind != Kind::Store || access->first < kFirstSaved ||
          access->second != offset || !slots.emplace(*access).second) {
        break;
      }
    }
  }
  return slots;
}

std::optional<uint8_t> saved_register(const Statement& statement, const Slots& slots) {
  const auto access = stack_access(statement);
  if (!access) return std::nullopt;
  const auto slot = slots.find(access->first);
  if (slot == slots.end() || slot->second != access->second) return std::nullopt;
  return access->first;
}

/// Whether each save and restore of `even` comes directly before that of its partner.
bool always_together(const std::vector<Statement>& body, const Slots& slots, uint8_t even) {
  for (size_t i = 0; i + 1 < body.size(); ++i) {
    const bool first = saved_register(body[i], slots) == even;
    const bool second = saved_register(body[i + 1], slots) == even + 1;
    if (first != second || (first && body[i].kind != body[i + 1].kind)) return false;
  }
  return true;
}

}  // namespace

void pair_saves(Function& function) {
  int32_t frame = 0;
  const Slots slots = find_saves(function.body, frame);
  const int32_t lowest = frame - 4 * static_cast<int32_t>(slots.size());
  const auto intrudes = [&](const Statement& statement) {
    const auto access = stack_access(statement);
    return access && access->second >= lowest && access->second < frame &&
           !saved_register(statement, slots);
  };
  if (slots.empty() || std::ranges::any_of(function.body, intrudes)) return;

  Slots pairs;
  Slots singles;
  int32_t offset = frame;
  for (uint8_t even = kFirstSaved; even < isa::kStackPointer; even += 2) {
    if (slots.contains(even) && always_together(function.body, slots, even)) {
      pairs[even] = offset -= 8;
    }
  }
  for (const auto& [reg, old_offset] : slots) {
    if (!pairs.contains(reg & ~1)) singles[reg] = offset -= 4;
  }

  std::vector<Statement> body;
  for (Statement& statement : function.body) {
    const uint8_t reg = saved_register(statement, slots).value_or(0);
    if (singles.contains(reg)) {
      statement.sources[1].number = singles[reg];
    } else if (pairs.contains(reg)) {
      statement = Statement::opaque(statement.kind == Kind::Store
                                        ? fmt::format("sd r22, {}, d{}", pairs[reg], reg)
                                        : fmt::format("ld d{}, r22, {}", reg, pairs[reg]));
    } else if (reg != 0) {
      continue;
    }
    body.push_back(std::move(statement));
  }
  function.body = std::move(body);
}

}  // namespace pimgc::toolchain
