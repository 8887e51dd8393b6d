#pragma once

#include <string>
#include <vector>

#include "sim/cli/arguments.hpp"

namespace pimgc::cli {

inline constexpr int kDone = 0;
inline constexpr int kRunFailed = 1;
inline constexpr int kBadInput = 2;

struct Command {
  Usage usage;
  int (*run)(const Arguments& arguments);
};

Command simulate_command();
Command run_command();
Command cc_command();
Command disasm_command();
Command kernel_command();
Command list_command();
Command inspect_command();
Command validate_command();
Command calibrate_command();
Command sweep_command();
Command check_command();
Command minimum_command();
Command compare_command();

/// The whole program: gives its exit status.
int run_command_line(std::vector<std::string> words);

}  // namespace pimgc::cli
