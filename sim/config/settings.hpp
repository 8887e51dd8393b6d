// What the user wrote, before it is checked: dotted keys and their values.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "sim/config/json.hpp"

namespace pimgc {

struct Setting {
  Json value;
  std::string origin;            ///< A file's name, or "--set".
  std::filesystem::path folder;  ///< What a path in the value is relative to.
};

/// Later additions replace earlier ones. Keys are kept in lower case.
class Settings {
 public:
  void add_file(const std::filesystem::path& path, const std::string& prefix = "");
  void add_json(const Json& object, const std::string& origin, const std::filesystem::path& folder,
                const std::string& prefix = "");
  /// KEY=VALUE, as given to --set.
  void add_assignment(std::string_view assignment);
  void erase(const std::string& key) { settings_.erase(key); }

  const std::map<std::string, Setting>& all() const { return settings_; }
  const Setting* find(const std::string& key) const;

 private:
  void replace_with(const std::map<std::string, Setting>& newer);

  std::map<std::string, Setting> settings_;
};

}  // namespace pimgc
