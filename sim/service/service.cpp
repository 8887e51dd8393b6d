#include "sim/service/service.hpp"

#include <algorithm>
#include <map>

namespace pimgc::service {

Service::Service(const Config& config)
    : settings_(config),
      clients_(config.dpus),
      orchestrator_(settings_, clients_),
      barrier_(config.dpus, {this}) {}

void Service::meet() {
  now_ += settings_.quantum;
  if (settings_.policy != Policy::None) orchestrator_.step(now_);
  share_out_threads();

  const auto users = static_cast<uint32_t>(
      std::ranges::count_if(clients_, [](const Client& client) { return client.threads > 0; }));
  for (Client& client : clients_) client.link_users = std::max(users, 1U);
  // No DPU reads faster than its own DMA engine.
  const double engine =
      settings_.machine.clock_mhz / 1000 / std::max(settings_.machine.dma.cycles_per_byte, 0.01);
  const link::Link& link = settings_.link;
  if (users * std::min(link.read.of_one, engine) > link.read.of_all) ++saturated_quanta_;
}

/// First come, first served. With no plan, a cycle takes every thread that is free.
void Service::share_out_threads() {
  uint32_t free = settings_.pool_threads;
  std::multimap<dpu::Cycles, Client*> waiting;
  for (Client& client : clients_) {
    if (!client.wants_threads) client.threads = 0;
    free -= client.threads;
    if (!client.wants_threads || client.threads > 0) {
      client.waiting_since = now_;
    } else {
      waiting.emplace(client.waiting_since, &client);
    }
  }
  for (const auto& [since, client] : waiting) {
    client->threads = std::min(
        free, settings_.policy == Policy::None ? free : std::max(client->planned_threads, 1U));
    client->granted_at = now_;
    free -= client->threads;
    if (client->threads == 0) ++waiting_quanta_;
  }
  thread_quanta_ += settings_.pool_threads - free;
}

Json Service::describe(const Json& marking) const {
  const auto count = [&](const char* key) {
    return marking.is_object() ? marking.value(key, 0.0) : 0;
  };
  const auto ratio = [](double part, double whole) {
    return whole == 0 ? Json() : Json(part / whole);
  };
  const auto share = [&](uint64_t quanta) {
    return static_cast<double>(quanta * settings_.quantum) / static_cast<double>(now_);
  };
  Json json = {
      {"link_is_hypothetical", !settings_.link.stops_dpu},
      {"traffic_over_heap", ratio(count("completed_traffic_bytes"), count("completed_heap_bytes"))},
      {"cache_hit_rate", ratio(count("cache_hits"), count("cache_hits") + count("cache_misses"))},
      {"pool_use", share(thread_quanta_) / settings_.pool_threads},
      {"mean_dpus_waiting", share(waiting_quanta_)},
      {"link_saturated", share(saturated_quanta_)}};
  orchestrator_.add_keys(json);
  return json;
}

Seat::~Seat() {
  client_.is_running = false;
  client_.wants_threads = false;
  service_.barrier_.arrive_and_drop();
}

}  // namespace pimgc::service
