#pragma once

#include <cstddef>
#include <functional>

namespace pimgc {

/// How many cores this process may use.
size_t available_cores();

/// Calls `job` with each number below `count`, on up to `threads` threads. After an exception no
/// new job starts, and that of the lowest number is rethrown.
void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& job);

/// The same, but every job starts at once on a thread of its own, so they may wait for each other.
void run_together(size_t count, const std::function<void(size_t)>& job);

}  // namespace pimgc
