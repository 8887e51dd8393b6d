#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "sim/config/json.hpp"

namespace pimgc::sweep {

/// Writes results.jsonl and results.csv, each whole or not at all, holding one row at a time.
/// Only the first lists each of several DPUs. Gives how many rows have each status.
std::map<std::string, size_t> write_tables(const std::filesystem::path& folder, size_t points,
                                           const std::function<std::optional<Json>(size_t)>& row);

}  // namespace pimgc::sweep
