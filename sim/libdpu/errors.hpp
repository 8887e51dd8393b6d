#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "sim/libdpu/include/dpu.h"

namespace pimgc::libdpu {

/// Ends a call with the SDK's code. The cause, if there is one, goes to standard error.
class Failure : public std::runtime_error {
 public:
  explicit Failure(dpu_error_t error, const std::string& cause = "")
      : std::runtime_error(cause), code(error) {}

  dpu_error_t code;
};

/// No exception may reach a caller in C. An InputError becomes `if_bad_input`.
dpu_error_t guarded(const std::function<void()>& call, dpu_error_t if_bad_input = DPU_ERR_INTERNAL);

}  // namespace pimgc::libdpu
