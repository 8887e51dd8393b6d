#include "sim/sweep/store.hpp"

#include <utility>

#include "support/files.hpp"

namespace pimgc::sweep {

Store::Store(std::filesystem::path folder) : folder_(std::move(folder)) { make_folder(folder_); }

bool Store::has(const std::string& name) const { return std::filesystem::exists(path_of(name)); }

std::optional<Json> Store::load(const std::string& name, const std::string& fingerprint) const {
  if (!has(name)) return std::nullopt;
  Json entry = Json::parse(read_file(path_of(name)), nullptr, false);
  if (!entry.is_object() || entry["fingerprint"] != fingerprint) return std::nullopt;
  return std::move(entry["value"]);
}

void Store::save(const std::string& name, const std::string& fingerprint, const Json& value) const {
  write_file(path_of(name), json_line({{"fingerprint", fingerprint}, {"value", value}}));
}

}  // namespace pimgc::sweep
