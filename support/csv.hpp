#pragma once

#include <string>
#include <string_view>

namespace pimgc {

/// One cell that a spreadsheet shows as text, and never runs as a formula.
std::string csv_text(std::string_view text);

}  // namespace pimgc
