// Conditions, and the classes that give them their numbers in an instruction word.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace pimgc::isa {

// clang-format off
enum class Condition : uint8_t {
  False, True, Z, Nz, Xz, Xnz, Pl, Mi, E, O, Sz, Snz, Spl, Smi, Se, So, Ov, Nov, C, Nc,
  Ltu, Geu, Lts, Ges, Les, Gts, Leu, Gtu, Xles, Xgts, Xleu, Xgtu,
  Max, Nmax, Nsh32, Sh32, Small, Large,
  Nc5, Nc6, Nc7, Nc8, Nc9, Nc10, Nc11, Nc12, Nc13, Nc14,
};
// clang-format on

std::string_view condition_name(Condition condition);

/// The conditions that one form accepts.
class ConditionClass {
 public:
  ConditionClass() = default;
  /// `conditions` are numbered consecutively from `first_number`.
  ConditionClass(uint32_t first_number, const std::vector<Condition>& conditions);

  ConditionClass operator+(const ConditionClass& other) const;
  /// The same conditions, each numbered `distance` higher.
  ConditionClass shifted(uint32_t distance) const;

  std::optional<Condition> find(uint32_t number) const;
  std::optional<uint32_t> number_of(Condition condition) const;
  /// Also knows `eq` and `neq`, and `c` and `nc` after a subtraction.
  std::optional<Condition> parse(std::string_view name) const;

 private:
  struct Member {
    Condition condition;
    uint32_t number;
  };
  std::vector<Member> members_;
};

/// The classes of the SDK's instruction encoder.
struct ConditionClasses {
  ConditionClass acquire, release, boot, always, always_or_never, step, shift_add;
  ConditionClass add, subtract, logic, count, multiply, shift_by_immediate, shift_by_register;
  ConditionClass set, set_after_subtract;
};
const ConditionClasses& condition_classes();

}  // namespace pimgc::isa
