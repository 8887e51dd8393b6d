// Instructions as text, in the syntax of LLVM's DPU assembler.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "models/isa/instruction.hpp"

namespace pimgc::isa {

/// Gives the value of a numeric operand, such as `loop + 1`; none if it has no value.
using Evaluator = std::function<std::optional<int64_t>(std::string_view)>;

/// None if no form takes these operands. Without an evaluator, numbers must be literals.
std::optional<Word> encode(std::string_view text, const Evaluator& evaluate = {});

/// Why `encode` gave nothing, with the forms that the mnemonic has.
std::string explain_mismatch(std::string_view text);

enum class Spelling : uint8_t { Short, WithoutAliases };
std::string disassemble(Word word, Spelling spelling = Spelling::Short);

}  // namespace pimgc::isa
