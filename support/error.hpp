#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace pimgc {

/// Something the user gave us is wrong. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace pimgc
