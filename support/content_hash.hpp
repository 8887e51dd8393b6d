#pragma once

#include <string>
#include <string_view>

namespace pimgc {

/// 32 hexadecimal digits that identify `contents`: their XXH3 of 128 bits.
std::string content_hash(std::string_view contents);

}  // namespace pimgc
