#pragma once

#include <string>
#include <vector>

#include "sim/config/json.hpp"

namespace pimgc {

struct NamedResult {
  std::string name;
  Json result;
};

/// Results side by side: the settings in which they differ, then each figure and its ratio to the
/// first result's.
std::string comparison(const std::vector<NamedResult>& results);

}  // namespace pimgc
