#include "sim/run/simulate.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "sim/heap/reachability.hpp"
#include "sim/kernel/kernel.hpp"
#include "sim/run/launch.hpp"
#include "sim/run/result.hpp"
#include "support/text.hpp"
#include "workloads/import/hprof.hpp"

namespace pimgc {
namespace {

std::optional<heaps::HeapGraph> read_dump(const Config& config) {
  const Json& workload = config.value("workload");
  if (!workload.contains("file")) return std::nullopt;
  return heaps::read_hprof(workload["file"].get<std::string>());
}

gc::Outcome outcome_of(const dpu::Dpu& dpu) {
  return dpu.wram().read_as<gc::Outcome>(dpu.program().symbol("gc_outcome").address);
}

Ending run_kernel(dpu::Dpu& dpu, const Config& config, Monitor& monitor) {
  const dpu::Stop stop = dpu.launch(monitor);
  const gc::Outcome outcome = outcome_of(dpu);
  if (outcome.failure == gc::Outcome::Failure::HeapFull) {
    return {"out_of_memory",
            fmt::format("heap.old has no room for another object of {} bytes{}",
                        with_commas(outcome.wanted_bytes),
                        config.young_bytes > 0 ? " beside a nursery's worth of survivors" : "")};
  }
  if (outcome.failure == gc::Outcome::Failure::WorkStackFull) {
    return {"out_of_memory", "the work stack filled the MRAM that heap.old leaves free"};
  }
  if (stop.reason == dpu::Stop::Reason::AllStopped && outcome.finished_mutators < config.mutators) {
    return {"deadlock",
            "every tasklet stopped before the workload ended" + dpu.describe_tasklets()};
  }
  return Ending::of(stop);
}

void add_heap_keys(Json& result, const Config& config, const CollectionCounts& counts,
                   uint64_t imported_objects) {
  const uint64_t allocated = result["events"].value("allocated", uint64_t{0});
  result["events"].erase("allocated");
  result["collections"] = {{"minor", counts.minor}, {"major", counts.major}};
  // The major collection of a generational collector is serial.
  const bool used_team = counts.minor > 0 || (counts.major > 0 && !config.collector.nursery);
  result["tasklets_used"] = used_team ? config.workers : counts.major > 0 ? 1 : 0;
  result["objects"] = {{"allocated", allocated + imported_objects},
                       {"promoted", counts.promoted},
                       {"live", counts.live ? Json(*counts.live) : Json()}};
  result["verified"] = counts.verified;
}

void add_heap_footprint(Json& result, const dpu::Dpu& dpu, const HeapMap& map) {
  const uint64_t mram_end = std::max<uint64_t>(map.launch.old.end, dpu.mram().high_water());
  Json& footprint = result["footprint"];
  footprint["wram_bytes"] = footprint["wram_bytes"].get<uint64_t>() + map.launch.young_bytes;
  footprint["mram_bytes"] =
      dpu.program().end_of(dpu::Space::Mram) + mram_end - map.classes.address();
}

}  // namespace

Json simulate(const Config& config, const ProgressReport& progress) {
  const auto start = std::chrono::steady_clock::now();
  const std::optional<heaps::HeapGraph> dump = read_dump(config);
  const Kernel kernel = build_kernel(config);
  if (!kernel.warnings.empty()) spdlog::warn("{}", trim(kernel.warnings));

  dpu::Dpu dpu(config.machine);
  dpu.load(kernel.program);
  const auto [map, missing_room_for] = prepare_heap(dpu, config, dump ? &*dump : nullptr);
  Monitor monitor(dpu, map, config.verify, progress);
  Ending ending;
  Json checksum;
  try {
    ending = missing_room_for == 0
                 ? run_kernel(dpu, config, monitor)
                 : Ending{"out_of_memory", fmt::format("the dump needs a heap.old of {} bytes",
                                                       with_commas(missing_room_for))};
    if (ending.status == "ok") {
      checksum =
          outcome_of(dpu).checksum + (dump ? graph_checksum({map, dpu.wram(), dpu.mram()}) : 0);
    }
  } catch (const HeapError& error) {
    ending = {"verify_failed", error.what()};
  }
  monitor.phases().finish();

  Json resolved = config.resolved;
  resolved["heap"]["old"] = map.launch.old.end - map.launch.old.start;
  Json result = program_result(dpu, ending, resolved, kernel.elf);
  add_phases(result, monitor.phases());
  add_heap_keys(result, config, monitor.counts(), dump ? dump->objects.size() : 0);
  add_heap_footprint(result, dpu, map);
  result["checksum"] = checksum;
  add_host_time(result, start);
  return result;
}

}  // namespace pimgc
