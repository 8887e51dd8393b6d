#pragma once

#include <string>

namespace pimgc::test {

/// A C++ program in the frame of tests/toolchain/programs/program.hpp, with no undefined behaviour.
std::string random_program(unsigned seed);

}  // namespace pimgc::test
