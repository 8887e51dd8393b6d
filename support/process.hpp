#pragma once

#include <string>
#include <vector>

namespace pimgc {

struct ProcessResult {
  int status = 0;  ///< As a shell gives it: 128 and more for a signal.
  std::string output;
  std::string errors;
};

/// Runs a program from the PATH, with no shell and no input, and waits for it.
ProcessResult run_process(std::vector<std::string> command);

}  // namespace pimgc
