#include "toolchain/lowering/select.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc::toolchain {
namespace {

using Kind = Statement::Kind;
using Names = std::map<std::string, std::string>;

/// By DPU register number. Arguments, saved registers, sp and ra lie where the vendor's do.
constexpr std::array<std::string_view, isa::kZero + 1> kRv32Registers = {
    "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t2", "t3", "t4", "t5",  "t6",
    "",   "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "sp", "ra", "zero"};
constexpr std::array<std::string_view, 8> kUnmappedRegisters = {"s8", "s9", "s10", "s11",
                                                                "t0", "t1", "gp",  "tp"};

// Each gives an RV32 mnemonic's DPU mnemonic, condition or helper.
const Names kWithRegister = {{"add", "add"}, {"sub", "sub"}, {"and", "and"},  {"or", "or"},
                             {"xor", "xor"}, {"sll", "lsl"}, {"srl", "lsr"},  {"sra", "asr"},
                             {"rol", "rol"}, {"ror", "ror"}, {"xnor", "nxor"}};
const Names kWithImmediate = {{"addi", "add"}, {"andi", "and"}, {"ori", "or"},   {"xori", "xor"},
                              {"slli", "lsl"}, {"srli", "lsr"}, {"srai", "asr"}, {"rori", "ror"}};
const Names kUnary = {{"mv", "move"},      {"neg", "neg"},      {"not", "not"},
                      {"clz", "clz"},      {"cpop", "cao"},     {"sext.b", "extsb"},
                      {"sext.h", "extsh"}, {"zext.b", "extub"}, {"zext.h", "extuh"}};
const Names kLoads = {{"lb", "lbs"}, {"lbu", "lbu"}, {"lh", "lhs"}, {"lhu", "lhu"}, {"lw", "lw"}};
const Names kSets = {{"slt", "lts"},  {"sltu", "ltu"}, {"slti", "lts"}, {"sltiu", "ltu"},
                     {"sgt", "gts"},  {"sgtu", "gtu"}, {"seqz", "z"},   {"snez", "nz"},
                     {"sltz", "lts"}, {"sgtz", "gts"}};
const Names kBranches = {{"beq", "z"},    {"bne", "nz"},   {"blt", "lts"},  {"bge", "ges"},
                         {"bltu", "ltu"}, {"bgeu", "geu"}, {"bgt", "gts"},  {"ble", "les"},
                         {"bgtu", "gtu"}, {"bleu", "leu"}, {"beqz", "z"},   {"bnez", "nz"},
                         {"bltz", "lts"}, {"bgez", "ges"}, {"bgtz", "gts"}, {"blez", "les"}};
const Names kExtrema = {{"min", "les"}, {"max", "ges"}, {"minu", "leu"}, {"maxu", "geu"}};
constexpr std::array<std::string_view, 8> kHelpers = {"mul", "mulh", "mulhu", "mulhsu",
                                                      "div", "divu", "rem",   "remu"};
/// What clang's check before each division calls.
constexpr std::string_view kDivisionByZero = "__ubsan_handle_divrem_overflow_minimal_abort";

std::optional<uint8_t> find_register(std::string_view name) {
  if (std::ranges::count(kUnmappedRegisters, name) > 0) {
    throw InputError("register {} has no place on a DPU", name);
  }
  const auto* found = std::ranges::find(kRv32Registers, name);
  if (name.empty() || found == kRv32Registers.end()) return std::nullopt;
  return static_cast<uint8_t>(found - kRv32Registers.begin());
}

/// `%hi(x)` is 0 and `%lo(x)` the whole address, since the DPU's immediates are wide.
Value parse_constant(std::string_view text) {
  if (text.starts_with("%hi(") || text.empty()) return Value::of_number(0);
  if (text.starts_with("%lo(")) text = text.substr(4, text.size() - 5);
  if (const auto number = parse_integer(text)) return Value::of_number(*number);
  if (text.ends_with("@plt")) text.remove_suffix(4);
  const size_t end = std::ranges::find_if_not(text, is_symbol_character) - text.begin();
  const std::string_view rest = text.substr(end);
  const auto offset = rest.empty() ? 0 : parse_integer(rest.substr(rest.starts_with('+') ? 1 : 0));
  if (end == 0 || !offset) throw InputError("the operand {} has no DPU form", text);
  return {{}, std::string(text.substr(0, end)), static_cast<int32_t>(*offset)};
}

std::string rename_registers(std::string_view text) {
  std::string renamed;
  while (!text.empty()) {
    const size_t length = std::ranges::find_if_not(text, is_symbol_character) - text.begin();
    const std::string_view token = text.substr(0, std::max<size_t>(length, 1));
    const std::optional<uint8_t> number = find_register(token);
    renamed += number ? isa::register_name(*number) : std::string(token);
    text.remove_prefix(token.size());
  }
  return renamed;
}

/// Inline assembly takes no string operands, so C++ may spell a name as words of four letters.
std::string spell_mark(const std::vector<std::string>& operands) {
  std::string text = ".mark";
  for (size_t i = 0; i < operands.size(); ++i) {
    const std::optional<int64_t> letters = parse_integer(operands[i]);
    if (i < 2) text += i == 0 ? " " : ", ";
    text += letters ? letters_of(*letters) : operands[i];
  }
  return text;
}

class Selector {
 public:
  Selector(const SourceStatement& rv32, std::vector<Statement>& body) : in_(rv32), body_(body) {}

  void run() {
    if (!select_arithmetic() && !select_memory() && !select_control() && !select_sequence()) {
      throw InputError("the RV32 instruction '{}' has no DPU lowering", in_.text());
    }
  }

 private:
  static Value checked_register(std::string_view name) {
    const std::optional<uint8_t> number = find_register(name);
    if (!number) throw InputError("'{}' is not an RV32 register", name);
    return Value::of_register(*number);
  }

  Value reg(size_t index) const { return checked_register(in_.operands.at(index)); }
  uint8_t destination() const { return reg(0).reg.value_or(isa::kZero); }
  Value constant(size_t index) const { return parse_constant(in_.operands.at(index)); }
  const std::string* lookup(const Names& names) const {
    const auto found = names.find(in_.name);
    return found == names.end() ? nullptr : &found->second;
  }

  /// The DPU's second source cannot be the register `zero`.
  Value second(size_t index) const {
    return reg(index).reg == isa::kZero ? Value::of_number(0) : reg(index);
  }

  void compute(const std::string& name, uint8_t into, std::vector<Value> sources,
               const std::string& condition = "", const std::string& target = "") {
    body_.push_back({Kind::Compute, name, into, std::move(sources), condition, target});
  }

  /// A work register that holds `value`.
  Value in_work_register(const Value& value) {
    if (value.reg && value.reg != isa::kZero) return value;
    compute("move", kScratch, {value.reg ? Value::of_number(0) : value});
    return Value::of_register(kScratch);
  }

  bool select_arithmetic() {
    const std::string& name = in_.name;
    if (const std::string* with_register = lookup(kWithRegister)) {
      compute(*with_register, destination(), {reg(1), second(2)});
    } else if (const std::string* with_immediate = lookup(kWithImmediate)) {
      compute(*with_immediate, destination(), {reg(1), constant(2)});
    } else if (const std::string* unary = lookup(kUnary)) {
      compute(*unary, destination(), {reg(1)});
    } else if (const std::string* condition = lookup(kSets)) {
      const bool is_immediate = name.starts_with("slti");
      const Value other = name.ends_with('z') ? Value() : is_immediate ? constant(2) : second(2);
      compute("sub", destination(), {reg(1), other}, *condition);
    } else if (name == "li") {
      compute("move", destination(), {constant(1)});
    } else if (name == "lui") {
      compute("move", destination(), {Value::of_number(int64_t{constant(1).number} << 12)});
    } else if (name == "andn" || name == "orn") {  // The DPU inverts its first source.
      compute(name, destination(), {reg(2), second(1)});
    } else if (name == "sh1add" || name == "sh2add" || name == "sh3add") {
      const Value base = in_work_register(reg(2));
      compute("lsl_add", destination(), {base, reg(1), Value::of_number(name[2] - '0')});
    } else {
      return name == "nop" || name == "fence";
    }
    return true;
  }

  bool select_memory() {
    const std::string* load = lookup(kLoads);
    if (load == nullptr && in_.name != "sb" && in_.name != "sh" && in_.name != "sw") return false;
    const std::string_view address = in_.operands.at(1);
    const size_t open = address.rfind('(');
    const Value base = checked_register(address.substr(open + 1, address.size() - open - 2));
    const Value offset = parse_constant(address.substr(0, open));
    if (load != nullptr) {
      const uint8_t into = destination() == isa::kZero ? kScratch : destination();
      body_.push_back({Kind::Load, *load, into, {base, offset}});
    } else {
      const Value value = in_work_register(reg(0));
      body_.push_back({Kind::Store, in_.name, {}, {base, offset, value}});
    }
    return true;
  }

  bool select_control() {
    const std::string& name = in_.name;
    if (const std::string* condition = lookup(kBranches)) {
      const Value other = in_.operands.size() == 2 ? Value() : second(1);
      compute("sub", isa::kZero, {reg(0), other}, *condition, in_.operands.back());
    } else if (name == "j") {
      body_.push_back({.kind = Kind::Jump, .name = "jump", .target = in_.operands.at(0)});
    } else if (name == "call" && constant(0).symbol == kDivisionByZero) {
      body_.push_back(Statement::opaque("fault 2"));
    } else if ((name == "call" || name == "jalr") && in_.operands.size() == 1) {
      const Value callee = name == "call" ? constant(0) : reg(0);
      body_.push_back({Kind::Call, "call", isa::kReturnAddress, {callee}});
    } else if (name == "tail" || name == "jr") {
      body_.push_back({Kind::Leave, "jump", {}, {name == "tail" ? constant(0) : reg(0)}});
    } else if (name == "ret") {
      body_.push_back({Kind::Leave, "jump", {}, {Value::of_register(isa::kReturnAddress)}});
    } else if (name == "unimp" || name == "ebreak") {
      body_.push_back(Statement::opaque(name == "unimp" ? "fault 4" : "fault 0"));
    } else {
      return false;
    }
    return true;
  }

  /// What takes the DPU several instructions.
  bool select_sequence() {
    const Value scratch = Value::of_register(kScratch);
    if (std::ranges::count(kHelpers, in_.name) > 0) {
      call_helper();
    } else if (const std::string* keeps_first = lookup(kExtrema)) {
      select_extremum(*keeps_first);
    } else if (in_.name == "ctz") {
      compute("add", kScratch, {reg(1), Value::of_number(-1)});
      compute("andn", kScratch, {reg(1), scratch});
      compute("cao", destination(), {scratch});
    } else if (in_.name == "rev8") {
      const Value value = in_work_register(reg(1));
      body_.push_back(Statement::opaque("sw !big, r22, -4, " + value.text()));
      load_from_red_zone();
    } else if (in_.name == "orc.b") {
      compute("cmpb4", kScratch, {reg(1), in_work_register(Value())});
      compute("lsl_sub", kScratch, {scratch, scratch, Value::of_number(8)});
      compute("add", destination(), {scratch, Value::of_number(-1)});
    } else {
      return false;
    }
    return true;
  }

  void select_extremum(const std::string& keeps_first) {
    const bool swap = reg(2) == reg(0);
    const Value first = reg(swap ? 2 : 1);
    const Value other = second(swap ? 1 : 2);
    if (first != reg(0)) compute("move", destination(), {first});
    const std::string done = fmt::format(".Lextremum{}", in_.line);
    compute("sub", isa::kZero, {reg(0), other}, keeps_first, done);
    compute("move", destination(), {other});
    body_.push_back({Kind::Label, done});
  }

  /// To clang these are no calls, so operands and result go through the red zone.
  void call_helper() {
    const Value stack = Value::of_register(isa::kStackPointer);
    for (const int index : {1, 2}) {
      const Value value = in_work_register(reg(index));
      body_.push_back(
          {Kind::Store, "sw", {}, {stack, Value::of_number(int64_t{-4} * index), value}});
    }
    body_.push_back(Statement::opaque("call r13, __pimgc_" + in_.name));
    load_from_red_zone();
  }

  void load_from_red_zone() {
    const Value stack = Value::of_register(isa::kStackPointer);
    body_.push_back({Kind::Load, "lw", destination(), {stack, Value::of_number(-4)}});
  }

  const SourceStatement& in_;
  std::vector<Statement>& body_;
};

}  // namespace

void select(const SourceStatement& rv32, std::vector<Statement>& body) {
  if (rv32.kind == SourceStatement::Kind::Label) {
    body.push_back({Kind::Label, rv32.name});
  } else if (rv32.name == ".mark") {
    body.push_back({Kind::Mark, spell_mark(rv32.operands)});
  } else if (rv32.is_inline_asm) {
    body.push_back(Statement::opaque(rename_registers(rv32.text())));
  } else if (rv32.kind == SourceStatement::Kind::Instruction) {
    Selector(rv32, body).run();
  }
}

}  // namespace pimgc::toolchain
