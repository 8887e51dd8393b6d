#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace pimgc {

/// Keys keep the order in which they were written, which is the order to read them in.
using Json = nlohmann::ordered_json;

/// Parses one object, comments allowed. Throws InputError, starting with `name`, also for a
/// repeated key.
Json parse_json_object(std::string_view text, const std::string& name);

/// Indented text that ends in a newline.
std::string json_text(const Json& json);

/// The member at a dotted key, made if it is not there.
Json& at_key(Json& json, std::string_view key);

}  // namespace pimgc
