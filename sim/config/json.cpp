#include "sim/config/json.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc {

Json parse_json_object(std::string_view text, const std::string& name) {
  constexpr int kMaxDepth = 32;
  constexpr size_t kMaxKeys = 1000;
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxDepth) throw InputError("{}: nested more than {} deep", name, kMaxDepth);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!keys.back().insert(value.get<std::string>()).second) {
      throw InputError("{}: the key {} appears twice", name, value.dump());
    }
    if (keys.back().size() > kMaxKeys) throw InputError("{}: more than {} keys", name, kMaxKeys);
    return true;
  };
  try {
    Json json = Json::parse(text, check, true, true);
    if (!json.is_object()) throw InputError("{}: expected a JSON object", name);
    return json;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError("{}: not valid UTF-8 JSON: {}", name, message.substr(message.find("] ") + 2));
  }
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string value_text(const Json& value) {
  if (value.is_number_unsigned()) return with_commas(value.get<uint64_t>());
  if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
  return value.is_null() ? "-" : value.is_string() ? value.get<std::string>() : value.dump();
}

void check_keys(const Json& object, const std::vector<std::string>& known) {
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(known, key) > 0) continue;
    throw InputError("unknown key '{:.80}'; did you mean '{}'?", key,
                     nearest(key.substr(0, 80), known));
  }
}

void for_each_leaf(const Json& json,
                   const std::function<void(const std::string&, const Json&)>& visit,
                   const std::string& prefix) {
  for (const auto& [key, value] : json.items()) {
    value.is_structured() ? for_each_leaf(value, visit, prefix + key + '.')
                          : visit(prefix + key, value);
  }
}

Json& at_key(Json& json, std::string_view key) {
  Json* member = &json;
  for (const std::string& part : split(key, '.')) member = &(*member)[part];
  return *member;
}

}  // namespace pimgc
