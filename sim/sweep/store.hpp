#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/config/json.hpp"

namespace pimgc::sweep {

/// Finished work, a file for each piece. Any number of processes may share the folder, and be
/// killed at any moment.
class Store {
 public:
  explicit Store(std::filesystem::path folder);

  bool has(const std::string& name) const;
  /// None if it is absent, damaged, or was saved under another fingerprint.
  std::optional<Json> load(const std::string& name, const std::string& fingerprint) const;
  void save(const std::string& name, const std::string& fingerprint, const Json& value) const;

 private:
  std::filesystem::path path_of(const std::string& name) const {
    return folder_ / (name + ".json");
  }

  std::filesystem::path folder_;
};

}  // namespace pimgc::sweep
