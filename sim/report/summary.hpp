#pragma once

#include <string>

#include "sim/config/json.hpp"

namespace pimgc {

/// A result on one screen of a terminal.
std::string summary(const Json& result);

}  // namespace pimgc
