// Running the simulator, as a library and as a program.
#pragma once

#include <string>
#include <vector>

#include "sim/config/config.hpp"
#include "support/process.hpp"
#include "tests/helpers/test.hpp"

namespace pimgc::test {

/// KEY=VALUE pairs with spaces between them; later ones win.
Settings settings_of(const std::string& assignments);

/// Also checks that each of the result's breakdowns adds up, and that it has a summary.
Json run(const std::string& assignments);
/// Also requires that the run succeeds, with every collection verified.
Json run_verified(const std::string& assignments);

ProcessResult sim(std::vector<std::string> arguments);

/// The assignment that chooses one of the tests' own collectors or workloads.
std::string plugin(const std::string& part, const std::string& file);

uint64_t accesses(const Json& dma_counts);

}  // namespace pimgc::test
