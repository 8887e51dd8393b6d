// What there is to choose from. It is read from the files, so a new one joins by itself.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/config/plugin.hpp"

namespace pimgc {

/// The checkout or the installed tree that the program was built against.
const char* default_home();

/// The folder with gc/, workloads/ and configs/: $PIMGC_HOME, or `share/pimgc` beside the
/// program's `bin`, or the default.
std::filesystem::path home();

/// `part` is "collector", "workload" or "machine".
std::vector<std::string> names_of(const std::string& part);
std::filesystem::path file_of(const std::string& part, const std::string& name);

std::vector<Plugin> all_plugins(const std::string& part);

}  // namespace pimgc
