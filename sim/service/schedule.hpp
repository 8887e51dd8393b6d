// The orchestrator's problem: when each DPU's next cycle starts, and on how many threads.
#pragma once

#include <cstdint>
#include <vector>

namespace pimgc::service {

/// Times are in ticks from now.
struct Task {
  struct Way {
    int threads;
    int duration;
  };

  int deadline;
  std::vector<Way> ways;  ///< In order of preference.
};

struct Placement {
  int threads = 0;  ///< 0 to mark locally.
  int start = 0;
};

/// A cycle that holds threads already.
struct Running {
  int threads;
  int duration;
};

/// Each task ends by its deadline, or is local, and the threads in use never exceed the pool. It
/// seeks few local tasks first, and then late or early starts. The search stops after `nodes`, and
/// not after a time, so that runs repeat.
std::vector<Placement> schedule(const std::vector<Task>& tasks, const std::vector<Running>& running,
                                int pool, bool as_late_as_possible, uint32_t nodes);

}  // namespace pimgc::service
