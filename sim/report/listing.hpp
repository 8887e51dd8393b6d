// What can be chosen and set, for people and for editors.
#pragma once

#include <string>

#include "sim/config/json.hpp"

namespace pimgc {

/// The collectors, workloads and machines, each with its options and their defaults.
std::string listing();

/// The JSON Schema of a config.
Json config_schema();

/// Every key as Markdown tables: docs/options.md.
std::string options_page();

}  // namespace pimgc
