#include "models/isa/text.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "models/isa/aliases.hpp"
#include "models/isa/form.hpp"
#include "support/text.hpp"

namespace pimgc::isa {
namespace {

const std::vector<const Form*>& forms_named(const std::string& mnemonic) {
  static const auto index = [] {
    std::unordered_map<std::string, std::vector<const Form*>> by_mnemonic;
    for (const Form& form : forms()) by_mnemonic[form.mnemonic].push_back(&form);
    return by_mnemonic;
  }();
  static const std::vector<const Form*> none;
  const auto found = index.find(mnemonic);
  return found == index.end() ? none : found->second;
}

std::optional<int64_t> parse_operand(const Operand& operand, const std::string& text,
                                     const Evaluator& evaluate) {
  const std::string word = lower_case(text);
  const auto if_spelled = [&](std::string_view spelling, int64_t value) {
    return word == spelling ? std::optional(value) : std::nullopt;
  };
  switch (operand.syntax) {
    case Syntax::WorkRegister:
    case Syntax::ConstantRegister:
    case Syntax::AnyRegister: return parse_register(word);
    case Syntax::Pair: return parse_pair(word);
    case Syntax::LiteralZero: return if_spelled("zero", 0);
    case Syntax::LiteralFalse: return if_spelled("false", 0);
    case Syntax::Endian: return word == "!big" ? 1 : if_spelled("!little", 0);
    case Syntax::Condition: {
      const std::optional<Condition> condition = operand.conditions->parse(word);
      return condition ? std::optional(static_cast<int64_t>(*condition)) : std::nullopt;
    }
    default:
      if (parse_register(word) || parse_pair(word)) return std::nullopt;
      return evaluate ? evaluate(text) : parse_integer(text);
  }
}

std::string print_operand(const Operand& operand, int64_t value) {
  switch (operand.syntax) {
    case Syntax::WorkRegister:
    case Syntax::ConstantRegister:
    case Syntax::AnyRegister: return register_name(static_cast<uint8_t>(value));
    case Syntax::Pair: return fmt::format("d{}", value);
    case Syntax::LiteralZero: return "zero";
    case Syntax::LiteralFalse: return "false";
    case Syntax::Endian: return value != 0 ? "!big" : "!little";
    case Syntax::Condition: return std::string(condition_name(static_cast<Condition>(value)));
    case Syntax::Address:
    case Syntax::Displacement: return fmt::format("{:#x}", value);
    default: return std::to_string(value);
  }
}

std::string describe_operand(const Operand& operand) {
  switch (operand.syntax) {
    case Syntax::WorkRegister: return "rN";
    case Syntax::ConstantRegister: return "constant register";
    case Syntax::AnyRegister: return "register";
    case Syntax::Pair: return "dN";
    case Syntax::Condition: return "condition";
    case Syntax::Address: return "label";
    case Syntax::LiteralZero:
    case Syntax::LiteralFalse:
    case Syntax::Endian: return print_operand(operand, 0);
    default: return fmt::format("{} bits", operand.field.width());
  }
}

std::optional<Word> encode_as(const Form& form, const Phrase& phrase, const Evaluator& evaluate) {
  if (form.operands.size() != phrase.operands.size()) return std::nullopt;
  Word word = form.base;
  for (size_t i = 0; i < form.operands.size(); ++i) {
    const auto value = parse_operand(form.operands[i], phrase.operands[i], evaluate);
    const auto bits = value ? form.operands[i].insert(*value) : std::nullopt;
    if (!bits) return std::nullopt;
    word |= *bits;
  }
  return word;
}

}  // namespace

std::optional<Word> encode(std::string_view text, const Evaluator& evaluate) {
  for (const Phrase& phrase : expansions(Phrase::parse(text))) {
    for (const Form* form : forms_named(phrase.mnemonic)) {
      if (const auto word = encode_as(*form, phrase, evaluate)) return word;
    }
  }
  return std::nullopt;
}

std::string explain_mismatch(std::string_view text) {
  const Phrase written = Phrase::parse(text);
  std::vector<std::string> choices;
  for (const Phrase& phrase : expansions(written)) {
    for (const Form* form : forms_named(phrase.mnemonic)) {
      Phrase choice{form->mnemonic, {}};
      for (const Operand& operand : form->operands) {
        choice.operands.push_back(describe_operand(operand));
      }
      std::erase(choices, choice.text());
      choices.push_back(choice.text());
    }
  }
  if (choices.empty()) {
    return fmt::format("no instruction '{}' has {} operands", written.mnemonic,
                       written.operands.size());
  }
  return fmt::format("'{}' fits none of these forms:\n  {}", written.text(), join(choices, "\n  "));
}

std::string disassemble(Word word, Spelling spelling) {
  const Form* form = form_of(word);
  if (form == nullptr) return fmt::format(".inst {:#014x}", word);
  Phrase phrase{form->mnemonic, {}};
  for (const Operand& operand : form->operands) {
    phrase.operands.push_back(print_operand(operand, operand.extract(word).value_or(0)));
  }
  if (spelling == Spelling::Short) {
    for (const Phrase& brief : abbreviations(phrase)) {
      if (encode(brief.text()) == word) return brief.text();
    }
  }
  return phrase.text();
}

}  // namespace pimgc::isa
