// The flags that every command with a config or a result shares.
#pragma once

#include "sim/cli/arguments.hpp"
#include "sim/config/config.hpp"

namespace pimgc::cli {

inline constexpr Flag kConfigFlag{"config", "FILE", "A JSON config; every key has a default"};
inline constexpr Flag kSetFlag{"set", "KEY=VALUE", "Override one key; 'sim list' shows them", true};
inline constexpr Flag kJsonFlag{"json", "FILE",
                                "Write the result as JSON; with -, print only that"};

Settings settings_of(const Arguments& arguments);

/// The value of the flag that the option names, or the option's default.
uint32_t number_of(const Arguments& arguments, const Option& option);

/// Refuses now an output that could not be written later, or that is one of the run's inputs.
void check_output(const std::string& file, const Arguments& arguments, const MachineConfig& config);

/// Logs the config's notes, and checks the output of --json.
void prepare_run(const Arguments& arguments, const MachineConfig& config);

/// Shows and saves the result as asked, and gives the exit status.
int deliver(const Arguments& arguments, const Json& result);

}  // namespace pimgc::cli
