#include "support/csv.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "support/text.hpp"

namespace pimgc {

std::string csv_text(std::string_view text) {
  const bool looks_like_formula = trim(text).find_first_of("=+-@") == 0;
  std::string cell = (looks_like_formula ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

}  // namespace pimgc
