#include "toolchain/assembler/expression.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/assembler/source.hpp"

namespace pimgc::toolchain {
namespace {

struct Operator {
  std::string_view spelling;
  int precedence;
};
constexpr std::array<Operator, 10> kOperators = {{{"|", 1},
                                                  {"^", 2},
                                                  {"&", 3},
                                                  {"<<", 4},
                                                  {">>", 4},
                                                  {"+", 5},
                                                  {"-", 5},
                                                  {"*", 6},
                                                  {"/", 6},
                                                  {"%", 6}}};
constexpr int kMaxNesting = 100;

/// Works on unsigned numbers, whose overflow is defined.
class Evaluation {
 public:
  Evaluation(std::string_view text, const SymbolLookup& lookup)
      : whole_(text), rest_(text), lookup_(lookup) {}

  int64_t run() {
    const uint64_t value = binary(0, 0);
    if (!trim(rest_).empty()) fail("is not an expression");
    return static_cast<int64_t>(value);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("'{}' {}", whole_, cause);
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  uint64_t binary(int above, int depth) {
    uint64_t left = unary(depth);
    while (true) {
      const auto* next = std::ranges::find_if(kOperators, [&](const Operator& candidate) {
        return candidate.precedence > above && accept(candidate.spelling);
      });
      if (next == kOperators.end()) return left;
      left = apply(next->spelling[0], left, binary(next->precedence, depth));
    }
  }

  uint64_t apply(char symbol, uint64_t left, uint64_t right) const {
    const auto signed_left = static_cast<int64_t>(left);
    const auto signed_right = static_cast<int64_t>(right);
    switch (symbol) {
      case '|': return left | right;
      case '^': return left ^ right;
      case '&': return left & right;
      case '<': return right < 64 ? left << right : 0;
      case '>': return signed_left >> std::min<uint64_t>(right, 63);
      case '+': return left + right;
      case '-': return left - right;
      case '*': return left * right;
      default:
        if (right == 0) fail("divides by zero");
        if (signed_right == -1) return symbol == '/' ? -left : 0;
        return symbol == '/' ? signed_left / signed_right : signed_left % signed_right;
    }
  }

  uint64_t unary(int depth) {
    if (depth > kMaxNesting) fail("is nested too deeply");
    if (accept("-")) return -unary(depth + 1);
    if (accept("+")) return unary(depth + 1);
    if (accept("~")) return ~unary(depth + 1);
    if (accept("(")) {
      const uint64_t value = binary(0, depth + 1);
      if (!accept(")")) fail("lacks a closing parenthesis");
      return value;
    }
    const std::string_view token(rest_.begin(),
                                 std::ranges::find_if_not(rest_, is_symbol_character));
    rest_.remove_prefix(token.size());
    if (token.empty()) fail("is not an expression");
    return std::isdigit(static_cast<unsigned char>(token[0])) != 0 ? number(token) : lookup_(token);
  }

  uint64_t number(std::string_view digits) const {
    const std::string prefix = lower_case(digits.substr(0, 2));
    int base = digits.starts_with('0') ? 8 : 10;
    if (prefix == "0x" || prefix == "0b") {
      base = prefix == "0x" ? 16 : 2;
      digits.remove_prefix(2);
    }
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end()) fail("holds a malformed number");
    return value;
  }

  std::string_view whole_;
  std::string_view rest_;
  const SymbolLookup& lookup_;
};

}  // namespace

int64_t evaluate(std::string_view expression, const SymbolLookup& lookup) {
  return Evaluation(expression, lookup).run();
}

}  // namespace pimgc::toolchain
