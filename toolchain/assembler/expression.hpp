#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace pimgc::toolchain {

using SymbolLookup = std::function<int64_t(std::string_view name)>;

/// Evaluates C's integer operators, with C's precedence, in 64 bits. Throws InputError.
int64_t evaluate(std::string_view expression, const SymbolLookup& lookup);

}  // namespace pimgc::toolchain
