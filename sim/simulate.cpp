#include "sim/simulate.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "sim/backend/model_backend.hpp"
#include "sim/backend/upmem_backend.hpp"
#include "sim/heap/reachability.hpp"
#include "sim/run/combine.hpp"
#include "sim/run/host.hpp"
#include "sim/service/service.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace {

Json footprint_of(const std::vector<Kernel>& programs, uint32_t young_bytes) {
  uint64_t iram = 0;
  uint64_t wram = 0;
  for (const Kernel& kernel : programs) {
    iram = std::max<uint64_t>(iram, kernel.program.code.size() * isa::kInstructionBytes);
    wram = std::max(wram, kernel.program.end_of(dpu::Space::Wram) + young_bytes);
  }
  return {{"iram_bytes", iram}, {"wram_bytes", wram}};
}

Json footprint(const dpu::Memory& mram, const Programs& programs, const HeapMap& map) {
  const uint64_t mram_end = std::max<uint64_t>(map.old.end, mram.high_water());
  Json json = footprint_of(programs.kernels, map.launch.young_bytes);
  json["mram_bytes"] =
      programs.kernels[0].program.end_of(dpu::Space::Mram) + mram_end - map.classes.address();
  if (programs.overlay) json["overlay"] = footprint_of({*programs.overlay}, 0);
  return json;
}

Measured run_dpu(const Config& config, const Programs& programs, const Input& input,
                 const Probes& probes, service::Seat* seat) {
  HeapPlan plan = plan_heap(config, programs, input);
  std::unique_ptr<Backend> backend;
  if (config.is_on_hardware()) {
    backend = std::make_unique<UpmemBackend>(config, plan.map);
  } else {
    backend = std::make_unique<ModelBackend>(config, plan.map, probes, seat);
  }
  Host host(*backend, config, programs, plan);
  Ending ending;
  Json checksum;
  try {
    ending = host.run();
    if (ending.is_ok()) {
      const HeapView heap(plan.map, backend->wram(), backend->mram());
      checksum = host.checksum() + (config.input_file() ? graph_checksum(heap) : 0);
    }
  } catch (const HeapError& error) {
    ending = {"verify_failed", error.what()};
  }

  std::string elves;
  for (const Kernel* kernel : programs.all()) elves += kernel->elf;
  Json resolved = config.resolved;
  resolved["heap"]["old"] = plan.map.old.end - plan.map.old.start;
  Measured measured = backend->measure(ending, resolved, elves);
  Json& result = measured.result;
  if (input.dump && !config.is_on_hardware()) {
    result["objects"]["allocated"] =
        result["objects"]["allocated"].get<uint64_t>() + input.dump->objects.size();
  }
  if (config.input_file()) result["input"] = input.description;
  result["footprint"] = footprint(backend->mram(), programs, plan.map);
  if (config.is_on_hardware()) result["footprint"].erase("mram_bytes");
  result["measures"] = host.measures();
  result["checksum"] = checksum;
  return measured;
}

Config config_of_dpu(const Config& all, uint32_t dpu) {
  Config config = all.overrides.contains(dpu) ? *all.overrides.at(dpu) : all;
  config.resolved["dpus"] = config.dpus = 1;
  config.resolved["seed"] = config.seed = all.seed + dpu;
  config.resolved.erase("overrides");
  config.old_bytes = all.old_bytes;
  config.verify = all.verify;
  return config;
}

}  // namespace

Job prepare(const Config& config) { return prepare(config, build_programs(config)); }

Job prepare(const Config& config, Programs programs) {
  for (const Kernel* kernel : programs.all()) {
    if (!kernel->warnings.empty()) spdlog::warn("{}", trim(kernel->warnings));
  }
  Job job{std::move(programs), read_input(config)};
  for (const auto& [dpu, own] : config.overrides) {
    job.overrides[dpu] = std::make_unique<Job>(prepare(*own));
  }
  return job;
}

uint32_t largest_old_bytes(const Config& config, const Job& job) {
  return plan_heap(config, job.programs, job.input).most_old_bytes;
}

Json simulate(const Config& config, const Probes& probes) {
  return simulate(config, prepare(config), probes);
}

Json simulate(const Config& config, const Job& job, const Probes& probes) {
  const auto start = std::chrono::steady_clock::now();
  std::optional<service::Service> service;
  if (config.collector.remote) service.emplace(config);
  std::vector<Measured> dpus(config.dpus);
  const Probes unwatched;
  const auto run = [&](size_t number) {
    const auto dpu = static_cast<uint32_t>(number);
    const Job& own = job.overrides.contains(dpu) ? *job.overrides.at(dpu) : job;
    std::optional<service::Seat> seat;
    if (service) seat.emplace(*service, dpu);
    const Config own_config = config_of_dpu(config, dpu);
    const bool is_reseeded = dpu > 0 && input_uses_seed(own_config);
    const Input reseeded = is_reseeded ? read_input(own_config) : Input();
    dpus[dpu] = run_dpu(own_config, own.programs, is_reseeded ? reseeded : own.input,
                        dpu == 0 ? probes : unwatched, seat ? &*seat : nullptr);
  };
  // DPUs that share a service wait for one another, so all of them must be under way.
  service ? run_together(config.dpus, run) : parallel_for(config.dpus, available_cores(), run);

  Json result = config.dpus == 1 ? std::move(dpus[0].result) : combine(dpus, config.resolved);
  if (service) {
    const Json description = service->describe(result.value("marking", Json()));
    result["service"] = description;
  }
  add_host_time(result, start);
  return result;
}

}  // namespace pimgc
