// What compiled code may call without defining it, in DPU assembly.
#pragma once

#include <map>
#include <string>

namespace pimgc::toolchain {

/// Each routine's body by its name. A body may call other routines.
const std::map<std::string, std::string>& runtime_routines();

}  // namespace pimgc::toolchain
