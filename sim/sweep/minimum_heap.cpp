#include "sim/sweep/minimum_heap.hpp"

#include <algorithm>

#include "sim/simulate.hpp"
#include "support/error.hpp"

namespace pimgc::sweep {

uint32_t minimum_heap(Config config) {
  config.verify = false;
  config.old_bytes = 8;
  const Job job = prepare(config);
  const uint32_t most = largest_old_bytes(config, job);
  std::string shortage;
  const auto fits = [&](uint32_t bytes) {
    config.old_bytes = bytes;
    const Json result = simulate(config, job);
    shortage = result.value("error", "");
    if (result["status"] == "ok" || result["status"] == "out_of_memory") return shortage.empty();
    throw InputError("with a heap.old of {} bytes the run fails: {}", bytes, shortage);
  };

  uint32_t too_small = 0;
  uint32_t enough = std::min(1024U, most);
  while (!fits(enough)) {
    if (enough == most) throw InputError("no heap.old is large enough: {}", shortage);
    too_small = enough;
    enough = std::min(2 * enough, most);
  }
  while (enough - too_small > std::max(8U, enough / 200)) {
    const uint32_t middle = (too_small + enough) / 16 * 8;
    (fits(middle) ? enough : too_small) = middle;
  }
  return enough;
}

}  // namespace pimgc::sweep
