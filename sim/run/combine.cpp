#include "sim/run/combine.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pimgc {
namespace {

/// A null stays null, since a sum with an unknown part is unknown.
template <class Merge>
void merge_into(Json& total, const Json& part, Merge merge) {
  if (part.is_object()) {
    for (const auto& [key, value] : part.items()) {
      if (total.contains(key)) {
        merge_into(total[key], value, merge);
      } else {
        total[key] = value;
      }
    }
  } else {
    total = total.is_null() || part.is_null() ? Json() : Json(merge(total, part));
  }
}

Json sum(const Json& a, const Json& b) {
  return a.is_number_float() ? Json(a.get<double>() + b.get<double>())
                             : Json(a.get<uint64_t>() + b.get<uint64_t>());
}

/// One sampled or synthetic input makes the sum so.
void add_labels(Json& total, const Json& input) {
  for (const char* key : {"shape", "order", "is_sample"}) {
    if (!total.contains(key) || input[key] == "synthetic" || input[key] == true) {
      total[key] = input[key];
    }
  }
}

}  // namespace

Json combine(const std::vector<Measured>& dpus, const Json& config) {
  Json total = dpus[0].result;
  total["config"] = config;
  total.erase("input");
  std::vector<Pauses> pauses;
  std::vector<dpu::Cycles> latencies;
  Json own_results = Json::array();
  for (const Measured& dpu : dpus) {
    const Json& result = own_results.emplace_back(dpu.result);
    pauses.insert(pauses.end(), dpu.pauses.begin(), dpu.pauses.end());
    latencies.insert(latencies.end(), dpu.latencies.begin(), dpu.latencies.end());
    if (result["status"] != "ok" && (&dpu == dpus.data() || total["status"] == "ok")) {
      total["status"] = result["status"];
      total["error"] =
          fmt::format("DPU {}: {}", &dpu - dpus.data(), result["error"].get<std::string>());
    }
    if (result.contains("input")) add_labels(total["input"], result["input"]);
    if (&dpu == dpus.data()) continue;
    const auto merge = [&](std::initializer_list<const char*> keys, auto how) {
      for (const char* key : keys) {
        if (result.contains(key)) merge_into(total, Json{{key, result[key]}}, how);
      }
    };
    merge({"instructions", "cycles", "dma", "events", "collections", "objects", "verified",
           "marking", "messages", "measures", "checksum"},
          sum);
    merge({"seconds", "footprint", "tasklets_used"},
          [](const Json& a, const Json& b) { return std::max(a, b); });
    merge({"mmu"}, [](const Json& a, const Json& b) { return std::min(a, b); });
  }
  if (!total["checksum"].is_null()) total["checksum"] = total["checksum"].get<uint32_t>();
  total["pauses"] = describe_pauses(pauses);
  if (!latencies.empty()) total["latency"] = describe_latencies(latencies);
  total["dpus"] = std::move(own_results);
  return total;
}

}  // namespace pimgc
