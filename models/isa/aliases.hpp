// The short spellings of instructions, such as `jz` for a `sub` into `zero`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pimgc::isa {

/// An instruction's text, cut at its commas.
struct Phrase {
  std::string mnemonic;
  std::vector<std::string> operands;

  static Phrase parse(std::string_view text);
  std::string text() const;
};

/// What `phrase` may stand for, likeliest first and itself included.
std::vector<Phrase> expansions(const Phrase& phrase);

/// What may stand for `phrase`, preferred first. Only encoding one shows whether it does.
std::vector<Phrase> abbreviations(const Phrase& phrase);

}  // namespace pimgc::isa
