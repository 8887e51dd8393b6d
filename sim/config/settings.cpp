#include "sim/config/settings.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace fs = std::filesystem;
namespace {

constexpr size_t kMaxConfigBytes = 1 << 20;

void flatten(const Json& object, const std::string& prefix, const Setting& source,
             std::map<std::string, Setting>& into) {
  for (const auto& [name, value] : object.items()) {
    const std::string key = prefix + lower_case(trim(name));
    if (value.is_object() && !value.empty()) {
      flatten(value, key + '.', source, into);
    } else if (!into.emplace(key, Setting{value, source.origin, source.folder}).second) {
      throw InputError("{}: {} is given twice", source.origin, key);
    }
  }
}

}  // namespace

void Settings::add_file(const fs::path& path, const std::string& prefix) {
  const Json object = parse_json_object(read_file(path, kMaxConfigBytes), path);
  add_json(object, path, fs::absolute(path).parent_path(), prefix);
}

void Settings::add_json(const Json& object, const std::string& origin, const fs::path& folder,
                        const std::string& prefix) {
  std::map<std::string, Setting> newer;
  flatten(object, prefix, {{}, origin, folder}, newer);
  replace_with(newer);
}

void Settings::add_assignment(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("--set {}: expected KEY=VALUE", assignment);
  }
  std::string_view value = trim(assignment.substr(equals + 1));
  if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) {
    value = value.substr(1, value.size() - 2);
  }
  add_json({{assignment.substr(0, equals), value}}, "--set", fs::current_path());
}

const Setting* Settings::find(const std::string& key) const {
  const auto found = settings_.find(key);
  return found == settings_.end() ? nullptr : &found->second;
}

void Settings::replace_with(const std::map<std::string, Setting>& newer) {
  // A name and a source are two ways to make one choice.
  for (const std::string part : {"collector", "workload"}) {
    if (newer.contains(part + ".name") || newer.contains(part + ".source")) {
      settings_.erase(part + ".name");
      settings_.erase(part + ".source");
    }
  }
  for (const auto& [key, setting] : newer) settings_.insert_or_assign(key, setting);
}

}  // namespace pimgc
