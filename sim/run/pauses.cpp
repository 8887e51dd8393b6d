#include "sim/run/pauses.hpp"

#include <algorithm>
#include <numeric>

namespace pimgc {

dpu::Cycles percentile(const std::vector<dpu::Cycles>& sorted, size_t per_thousand) {
  return sorted.empty() ? 0 : sorted[(sorted.size() * per_thousand + 999) / 1000 - 1];
}

Json describe_pauses(const std::vector<Pauses>& by_heap) {
  std::vector<dpu::Cycles> lengths;
  for (const Pauses& pauses : by_heap) {
    for (const dpu::Window& pause : pauses) lengths.push_back(pause.end - pause.start);
  }
  std::ranges::sort(lengths);
  return {{"count", lengths.size()},         {"total", std::reduce(lengths.begin(), lengths.end())},
          {"p50", percentile(lengths, 500)}, {"p95", percentile(lengths, 950)},
          {"p99", percentile(lengths, 990)}, {"max", percentile(lengths, 1000)}};
}

Json describe_latencies(std::vector<dpu::Cycles> latencies) {
  std::ranges::sort(latencies);
  const auto at = [&](size_t per_thousand) {
    return latencies.empty() ? Json() : Json(percentile(latencies, per_thousand));
  };
  return {{"count", latencies.size()},
          {"p50", at(500)},
          {"p99", at(990)},
          {"p999", at(999)},
          {"max", at(1000)}};
}

double minimum_utilisation(const Pauses& pauses, dpu::Cycles window, dpu::Cycles total) {
  std::vector<dpu::Cycles> sums = {0};
  for (const dpu::Window& pause : pauses) sums.push_back(sums.back() + pause.end - pause.start);
  const auto paused_before = [&](dpu::Cycles cycle) {
    const auto next = std::ranges::upper_bound(pauses, cycle, {}, &dpu::Window::end);
    const bool is_inside = next != pauses.end() && next->start < cycle;
    return sums[next - pauses.begin()] + (is_inside ? cycle - next->start : 0);
  };
  // Some worst window starts with a pause, or ends with the run.
  dpu::Cycles most = 0;
  for (const dpu::Window& pause : pauses) {
    const dpu::Cycles start = std::min(pause.start, total - window);
    most = std::max(most, paused_before(start + window) - paused_before(start));
  }
  return 1 - static_cast<double>(most) / static_cast<double>(window);
}

Json describe_utilisation(const std::vector<Pauses>& by_heap, const dpu::Machine& machine,
                          dpu::Cycles total) {
  Json by_window = Json::object();
  for (uint64_t microseconds = 10;;
       microseconds = microseconds % 3 == 0 ? microseconds / 3 * 10 : microseconds * 3) {
    const dpu::Cycles window = machine.cycles_in(static_cast<double>(microseconds));
    if (window > total) return by_window;
    double least = 1;
    for (const Pauses& pauses : by_heap) {
      least = std::min(least, minimum_utilisation(pauses, window, total));
    }
    by_window[std::to_string(microseconds) + "us"] = least;
  }
}

}  // namespace pimgc
