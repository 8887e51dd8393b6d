#include "sim/run/simulate.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "sim/run/host.hpp"
#include "support/text.hpp"
#include "workloads/import/hprof.hpp"

namespace pimgc {
namespace {

void add_heap_keys(Json& result, const Config& config, const Monitor& monitor,
                   uint64_t imported_objects) {
  const CollectionCounts& counts = monitor.counts();
  const std::optional<Census> live = monitor.live();
  const uint64_t allocated = result["events"].value("allocated", uint64_t{0});
  result["events"].erase("allocated");
  result["collections"] = {{"minor", counts.minor}, {"major", counts.major}};
  result["tasklets_used"] = counts.used_team ? config.workers : monitor.heaps_collected();
  result["objects"] = {{"allocated", allocated + imported_objects},
                       {"promoted", counts.promoted},
                       {"live", live ? Json(live->objects) : Json()},
                       {"live_bytes", live ? Json(live->bytes) : Json()}};
  result["verified"] = counts.verified;
  if (!config.workload.actors) return;
  result["messages"] = {{"delivered", counts.messages},
                        {"verified", config.verify ? counts.messages : 0}};
}

Json footprint_of(const std::vector<Kernel>& programs, uint32_t young_bytes) {
  uint64_t iram = 0;
  uint64_t wram = 0;
  for (const Kernel& kernel : programs) {
    iram = std::max<uint64_t>(iram, kernel.program.code.size() * isa::kInstructionBytes);
    wram = std::max(wram, kernel.program.end_of(dpu::Space::Wram) + young_bytes);
  }
  return {{"iram_bytes", iram}, {"wram_bytes", wram}};
}

Json footprint(const dpu::Dpu& dpu, const Programs& programs, const HeapMap& map) {
  const uint64_t mram_end = std::max<uint64_t>(map.old.end, dpu.mram().high_water());
  Json json = footprint_of(programs.kernels, map.launch.young_bytes);
  json["mram_bytes"] = dpu.program().end_of(dpu::Space::Mram) + mram_end - map.classes.address();
  if (programs.overlay) json["overlay"] = footprint_of({*programs.overlay}, 0);
  return json;
}

}  // namespace

Job prepare(const Config& config) { return prepare(config, build_programs(config)); }

Job prepare(const Config& config, Programs programs) {
  Job job{std::move(programs)};
  if (const auto file = config.input_file()) job.dump = heaps::read_hprof(*file);
  return job;
}

uint32_t largest_old_bytes(const Config& config, const Job& job) {
  return plan_heap(config, job.programs, job.dump ? &*job.dump : nullptr).most_old_bytes;
}

Json simulate(const Config& config, const Probes& probes) {
  return simulate(config, prepare(config), probes);
}

Json simulate(const Config& config, const Job& job, const Probes& probes) {
  const auto start = std::chrono::steady_clock::now();
  const auto& [programs, dump] = job;
  std::string elves;
  for (const Kernel* kernel : programs.all()) {
    if (!kernel->warnings.empty()) spdlog::warn("{}", trim(kernel->warnings));
    elves += kernel->elf;
  }

  HeapPlan plan = plan_heap(config, programs, dump ? &*dump : nullptr);
  dpu::Dpu dpu(config.machine);
  for (dpu::Tracer* tracer : probes.tracers) dpu.attach(*tracer);
  Monitor monitor(dpu, plan.map, config.verify, probes);
  Host host(dpu, monitor, config, programs, plan);
  Ending ending;
  Json checksum;
  try {
    ending = host.run();
    if (ending.is_ok()) {
      checksum = host.checksum() + (dump ? graph_checksum({plan.map, dpu.wram(), dpu.mram()}) : 0);
    }
  } catch (const HeapError& error) {
    ending = {"verify_failed", error.what()};
  }
  monitor.phases().finish();

  Json resolved = config.resolved;
  resolved["heap"]["old"] = plan.map.old.end - plan.map.old.start;
  Json result = program_result(dpu, ending, resolved, elves);
  add_phases(result, monitor.phases());
  result["mmu"] = describe_utilisation(monitor.phases().pauses(), config.machine, dpu.now());
  add_heap_keys(result, config, monitor, dump ? dump->objects.size() : 0);
  result["footprint"] = footprint(dpu, programs, plan.map);
  result["measures"] = host.measures();
  result["checksum"] = checksum;
  add_host_time(result, start);
  return result;
}

}  // namespace pimgc
