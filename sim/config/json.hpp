#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace pimgc {

/// Keys keep the order in which they were written, which is the order to read them in.
using Json = nlohmann::ordered_json;

/// Parses one object, comments allowed. Throws InputError, starting with `name`, also for a
/// repeated key.
Json parse_json_object(std::string_view text, const std::string& name);

/// Indented text that ends in a newline.
std::string json_text(const Json& json);

/// One line, and its newline.
std::string json_line(const Json& json);

/// One value for a table: a count with commas, a fraction in four digits, null as a dash.
std::string value_text(const Json& value);

/// Throws InputError, suggesting the nearest, if the object has a key that is not known.
void check_keys(const Json& object, const std::vector<std::string>& known);

/// Calls `visit` with each value that is no object or array, and its dotted key.
void for_each_leaf(const Json& json,
                   const std::function<void(const std::string&, const Json&)>& visit,
                   const std::string& prefix = "");

/// The member at a dotted key, made if it is not there.
Json& at_key(Json& json, std::string_view key);

}  // namespace pimgc
