#pragma once

#include <cstdint>

#include "sim/config/config.hpp"

namespace pimgc::sweep {

/// The least `heap.old` in which a config does not run out of memory, found by bisection to within
/// half a percent. Throws InputError if there is none, or if a run fails in another way.
uint32_t minimum_heap(Config config);

}  // namespace pimgc::sweep
