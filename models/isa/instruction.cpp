#include "models/isa/instruction.hpp"

#include <array>
#include <charconv>

namespace pimgc::isa {
namespace {

constexpr std::array<std::string_view, kRegisters - kWorkRegisters> kConstantNames = {
    "zero", "one", "lneg", "mneg", "id", "id2", "id4", "id8"};

std::optional<uint8_t> parse_numbered(std::string_view name, char prefix) {
  if (!name.starts_with(prefix)) return std::nullopt;
  uint8_t number = 0;
  const auto [end, error] = std::from_chars(name.begin() + 1, name.end(), number);
  if (error != std::errc() || end != name.end() || number >= kWorkRegisters) return std::nullopt;
  return number;
}

}  // namespace

std::string register_name(uint8_t number) {
  if (number >= kWorkRegisters) return std::string(kConstantNames.at(number - kWorkRegisters));
  return 'r' + std::to_string(number);
}

std::optional<uint8_t> parse_register(std::string_view name) {
  for (uint8_t number = kWorkRegisters; number < kRegisters; ++number) {
    if (name == kConstantNames[number - kWorkRegisters]) return number;
  }
  return parse_numbered(name, 'r');
}

std::optional<uint8_t> parse_pair(std::string_view name) {
  const std::optional<uint8_t> number = parse_numbered(name, 'd');
  return number && *number % 2 == 0 ? number : std::nullopt;
}

RegisterSet registers_read(const Instruction& instruction) {
  RegisterSet read = instruction.ra < kWorkRegisters ? 1U << instruction.ra : 0;
  if (instruction.source == Source::Register) read |= 1U << instruction.rb;
  if (instruction.source == Source::Pair) read |= 3U << instruction.rb;
  return read;
}

RegisterSet registers_written(const Instruction& instruction) {
  if (instruction.destination == Destination::None) return 0;
  return (instruction.destination == Destination::Register ? 1U : 3U) << instruction.rc;
}

}  // namespace pimgc::isa
