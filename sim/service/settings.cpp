#include "sim/service/settings.hpp"

#include <algorithm>
#include <array>

namespace pimgc::service {
namespace {

constexpr double kQuantumMicroseconds = 500;

link::Link link_of(const Config& config) {
  const Json& chosen = config.value("link");
  link::Link link = chosen["name"] == "shm" ? link::Link::shared_memory() : link::Link::rdma();
  if (chosen["name"] == "upmem") {
    link = link::Link::host_bus(config.machine.host, config.dpus);
    link.latency_microseconds += config.machine.host.switch_microseconds;
  }
  link.latency_microseconds = chosen.value("latency_microseconds", link.latency_microseconds);
  for (link::Link::Rates* rates : {&link.read, &link.write}) {
    rates->of_all = chosen.value("gb_per_second", rates->of_all);
    if (!link.stops_dpu) rates->of_one = rates->of_all;
  }
  return link;
}

dpu::Cycles cycles_of(const Config& config, const std::string& milliseconds) {
  return config.machine.cycles_in(1000 * config.value(milliseconds).get<double>());
}

dpu::Window outage(const Config& config, const std::string& part) {
  const dpu::Cycles start = cycles_of(config, "faults." + part + "_down_at_ms");
  return {start, start + cycles_of(config, "faults." + part + "_down_for_ms")};
}

Policy policy_of(const Json& name) {
  if (name == "none") return Policy::None;
  return name == "latest" ? Policy::Latest : Policy::Earliest;
}

}  // namespace

ServiceSettings::ServiceSettings(const Config& config)
    : machine(config.machine),
      link(link_of(config)),
      quantum(machine.cycles_in(kQuantumMicroseconds)),
      pool_threads(config.value("marker.threads")),
      speed(config.value("marker.speed")),
      region_bytes(config.value("marker.region")),
      cache_bytes(config.value("marker").value("cache", 0U)),
      eviction(config.value("marker.eviction")),
      root_prefetch(config.value("marker.root_prefetch")),
      overlap(config.value("marker.overlap")),
      policy(policy_of(config.value("orchestrator.policy"))),
      period(cycles_of(config, "orchestrator.period_ms")),
      headroom(config.value("orchestrator.headroom").get<double>() / 100),
      warm_up(config.value("orchestrator.warm_up")),
      search_nodes(config.value("orchestrator.search_nodes")),
      marker_crash(config.value("faults.marker_crash")),
      lost_bitmap(config.value("faults.lost_bitmap")),
      repeated_bitmap(config.value("faults.repeated_bitmap")),
      link_down(outage(config, "link")),
      orchestrator_down(outage(config, "orchestrator")) {}

double ServiceSettings::marked_bytes_per_cycle(uint32_t threads) const {
  constexpr std::array kByPairsOfThreads = {0.0, 1.04, 1.98, 2.48, 2.57};
  threads = std::min(threads, 8U);
  const double gb_per_second =
      (kByPairsOfThreads[threads / 2] + kByPairsOfThreads[(threads + 1) / 2]) / 2;
  return speed * gb_per_second * 1000 / machine.clock_mhz;
}

}  // namespace pimgc::service
