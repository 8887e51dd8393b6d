#include "sim/input/input.hpp"

#include "sim/input/statistics.hpp"
#include "support/error.hpp"
#include "workloads/import/formats.hpp"
#include "workloads/import/sample.hpp"
#include "workloads/replay/rebuild.hpp"

namespace pimgc {
namespace {

heaps::HeapGraph read_dump(const Config& config, const std::string& file, Json& description) {
  heaps::HeapGraph dump = heaps::read_heap(file);
  const uint64_t bytes = config.value("workload").value("sample", uint64_t{0});
  if (bytes == 0) return dump;
  heaps::HeapGraph sample = heaps::sample_of(dump, bytes, config.seed);
  description["is_sample"] = true;
  description["whole"] = reachable_statistics(dump);
  description["sample"] = reachable_statistics(sample);
  return sample;
}

}  // namespace

Input read_input(const Config& config) {
  const std::string& kind = config.workload.input;
  const std::optional<std::string> file = config.input_file();
  if (!file || kind.empty()) return {};
  Input input{.description = {{"shape", "real"},
                              {"order", kind == "rebuild" ? "synthetic" : "real"},
                              {"is_sample", false}}};
  if (kind == "dump") {
    input.dump = read_dump(config, *file, input.description);
    return input;
  }
  if (kind == "trace" && heaps::format_of(*file) != heaps::Format::Trace) {
    throw InputError("{}: this is a dump and no trace; use the workload snapshot or rebuild",
                     *file);
  }
  input.replay = heaps::plan_replay(*file, [&](const heaps::TraceSink& sink) {
    if (kind == "trace") return heaps::read_trace(*file, sink);
    heaps::trace_rebuilding(read_dump(config, *file, input.description),
                            config.value("workload.garbage"), config.seed, sink);
  });
  input.description["events"] = input.replay->events;
  input.description["peak_pins"] = input.replay->peak_pins;
  return input;
}

}  // namespace pimgc
