#include "sim/cli/commands.hpp"

int main(int argc, char** argv) { return pimgc::cli::run_command_line({argv + 1, argv + argc}); }
