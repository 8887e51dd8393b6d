#include "sim/service/schedule.hpp"

#include <algorithm>
#include <random>

#include "tests/helpers/test.hpp"

namespace pimgc::test {

using service::Task;

TEST_CASE("a cycle starts as late as is safe or at once, and is local if it cannot end in time") {
  const std::vector<Task> tasks = {{100, {{2, 30}}}, {100, {{2, 30}}}, {10, {{2, 30}}}};
  const auto starts = [&](bool is_late) {
    const std::vector<service::Placement> plan =
        service::schedule(tasks, {{2, 5}}, 2, is_late, 500);
    CHECK(plan[2].threads == 0);
    return std::pair<int, int>(std::minmax(plan[0].start, plan[1].start));
  };
  CHECK(starts(true) == std::pair{40, 70});
  CHECK(starts(false) == std::pair{5, 35});
}

TEST_CASE("no plan misses a deadline or exceeds the pool") {
  std::mt19937 random(GENERATE(range(0U, seed_count(20))));
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<Task> tasks(12);
  for (Task& task : tasks) {
    const int duration = 2 + below(20);
    task = {50 + below(50), {{1, 2 * duration}, {2, duration}}};
  }
  const std::vector<service::Placement> plan = service::schedule(tasks, {}, 3, below(2) == 0, 500);
  std::vector<int> in_use(200);
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (plan[i].threads == 0) continue;
    const int end = plan[i].start + tasks[i].ways[plan[i].threads - 1].duration;
    CHECK(end <= tasks[i].deadline);
    for (int tick = plan[i].start; tick < end; ++tick) in_use.at(tick) += plan[i].threads;
  }
  CHECK(std::ranges::max(in_use) == 3);
}

}  // namespace pimgc::test
