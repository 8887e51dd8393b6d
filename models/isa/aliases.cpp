#include "models/isa/aliases.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/text.hpp"

namespace pimgc::isa {
namespace {

/// `$0` to `$3` stand for the same operand on both sides.
struct Alias {
  Phrase brief, full;
};

std::vector<Alias> make_aliases() {
  std::vector<Alias> aliases;
  const auto add = [&](const std::string& brief, const std::string& full) {
    aliases.push_back({Phrase::parse(brief), Phrase::parse(full)});
  };
  add("move $0, $1", "or $0, $1, 0, false");
  add("move $0, $1", "or $0, zero, $1");
  for (const std::string extension : {".s", ".u"}) {
    add("move" + extension + " $0, $1", "or" + extension + " $0, $1, 0, false");
    add("move" + extension + " $0, $1", "and" + extension + " $0, lneg, $1");
  }
  for (const std::string extension : {"", ".s", ".u"}) {
    add("move" + extension + " $0, $1, $2, $3", "or" + extension + " $0, $1, 0, $2, $3");
    add("move" + extension + " $0, $1, $2, $3", "or" + extension + " $0, zero, $1, $2, $3");
  }
  add("neg $0, $1", "sub $0, 0, $1");
  add("neg $0, $1, $2, $3", "sub $0, 0, $1, $2, $3");
  add("not $0, $1", "xor $0, $1, -1");
  add("not $0, $1, $2", "xor zero, $0, -1, $1, $2");
  add("not $0, $1, $2, $3", "xor $0, $1, -1, $2, $3");
  add("jz $0, $1", "sub zero, $0, 0, z, $1");
  add("jnz $0, $1", "sub zero, $0, 0, nz, $1");
  add("jeq $0, $1, $2", "sub zero, $0, $1, z, $2");
  add("jneq $0, $1, $2", "sub zero, $0, $1, nz, $2");
  for (const std::string order : {"ltu", "geu", "leu", "gtu", "lts", "ges", "les", "gts"}) {
    add('j' + order + " $0, $1, $2", "sub zero, $0, $1, " + order + ", $2");
  }
  add("jump $0", "call zero, $0, 0x0");
  add("jump $0", "call zero, zero, $0");
  add("jump $0, $1", "call zero, $0, $1");
  add("call $0, $1", "call $0, $1, 0x0");
  add("call $0, $1", "call $0, zero, $1");
  add("time_cfg $0", "time_cfg zero, $0");
  add("bkp", "fault 0");
  for (const std::string store : {"sb_id", "sh_id", "sw_id", "sd_id"}) {
    add(store + " $0, $1", store + " !little, $0, $1, 0");
  }
  return aliases;
}

const std::vector<Alias>& aliases() {
  static const std::vector<Alias> table = make_aliases();
  return table;
}

std::optional<Phrase> rewrite(const Phrase& phrase, const Phrase& pattern, const Phrase& result) {
  if (phrase.mnemonic != pattern.mnemonic || phrase.operands.size() != pattern.operands.size()) {
    return std::nullopt;
  }
  std::array<std::string, 4> bound;
  for (size_t i = 0; i < pattern.operands.size(); ++i) {
    const std::string& expected = pattern.operands[i];
    if (expected.starts_with('$')) {
      bound.at(expected[1] - '0') = phrase.operands[i];
    } else if (expected != phrase.operands[i]) {
      return std::nullopt;
    }
  }
  Phrase rewritten = result;
  for (std::string& operand : rewritten.operands) {
    if (operand.starts_with('$')) operand = bound.at(operand[1] - '0');
  }
  return rewritten;
}

}  // namespace

Phrase Phrase::parse(std::string_view text) {
  text = trim(text);
  const size_t end = std::min(text.find_first_of(" \t"), text.size());
  return {lower_case(text.substr(0, end)), split(text.substr(end), ',')};
}

std::string Phrase::text() const {
  return operands.empty() ? mnemonic : mnemonic + ' ' + join(operands, ", ");
}

std::vector<Phrase> expansions(const Phrase& phrase) {
  std::vector<Phrase> found = {phrase};
  for (const Alias& alias : aliases()) {
    if (const auto full = rewrite(phrase, alias.brief, alias.full)) found.push_back(*full);
  }
  // Any instruction may leave out the usual byte order, or a condition that never holds.
  Phrase padded = phrase;
  padded.operands.insert(padded.operands.begin(), "!little");
  found.push_back(padded);
  padded = phrase;
  for (const char* operand : {"false", "0"}) {
    padded.operands.emplace_back(operand);
    found.push_back(padded);
  }
  return found;
}

std::vector<Phrase> abbreviations(const Phrase& phrase) {
  std::vector<Phrase> found;
  for (const Alias& alias : aliases()) {
    if (const auto brief = rewrite(phrase, alias.full, alias.brief)) found.push_back(*brief);
  }
  Phrase trimmed = phrase;
  std::erase(trimmed.operands, "!little");
  trimmed.operands.erase(std::ranges::find(trimmed.operands, "false"), trimmed.operands.end());
  found.push_back(trimmed);
  return found;
}

}  // namespace pimgc::isa
