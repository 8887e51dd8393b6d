#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <latch>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace pimgc {

size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::map<size_t, std::exception_ptr> failures;
  const auto work = [&] {
    for (size_t number = next++; number < count; number = next++) {
      try {
        job(number);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        failures[number] = std::current_exception();
      }
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(threads, count)) helpers.emplace_back(work);
  work();
  helpers.clear();
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

void run_together(size_t count, const std::function<void(size_t)>& job) {
  std::latch all_started(static_cast<ptrdiff_t>(count));
  parallel_for(count, count, [&](size_t number) {
    all_started.arrive_and_wait();
    job(number);
  });
}

}  // namespace pimgc
