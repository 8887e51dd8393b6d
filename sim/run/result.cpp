#include "sim/run/result.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "support/content_hash.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace {

/// Present even when they are zero, so that every run of a sweep has the same columns.
constexpr std::array kPhases = {"mutator", "minor", "major", "host"};
constexpr std::array kCauses = {"object_copy",    "object_scan", "slot_update", "layout",
                                "remembered_set", "work_stack",  "forwarding",  "mark",
                                "roots",          "heap_walk",   "allocation",  "mutator",
                                "overlay",        "hash_table",  "undo_log"};

using DmaByCause = std::map<std::string, dpu::DmaCounts>;

Json to_json(const dpu::DmaCounts& counts) {
  return {{"reads", counts.reads}, {"writes", counts.writes}, {"bytes", counts.bytes}};
}

Json to_json(const DmaByCause& by_cause) {
  Json json = Json::object();
  for (const auto& [cause, counts] : by_cause) json[cause] = to_json(counts);
  return json;
}

Json total_of(const DmaByCause& by_cause) {
  dpu::DmaCounts total;
  for (const auto& [cause, counts] : by_cause) total += counts;
  return to_json(total);
}

Json with_every_cause(const Json& by_cause) {
  Json json;
  for (const char* cause : kCauses) json[cause] = to_json(dpu::DmaCounts());
  json.update(by_cause);
  return json;
}

/// How many transfers are of at most each power of two, and more than half of it.
Json by_size(const dpu::Counters& counters) {
  Json json = Json::object();
  for (uint32_t bytes = dpu::kDmaAlignment; bytes <= dpu::kMaxDmaBytes; bytes *= 2) {
    const auto* last = &counters.dma_sizes[bytes / dpu::kDmaAlignment];
    json[std::to_string(bytes)] =
        std::reduce(&counters.dma_sizes[bytes / 2 / dpu::kDmaAlignment + 1], last + 1);
  }
  return json;
}

}  // namespace

std::string_view version() { return PIMGC_VERSION; }

Ending Ending::of(const dpu::Stop& stop) {
  if (stop.reason == dpu::Stop::Reason::AllStopped) return {};
  return {stop.reason == dpu::Stop::Reason::Fault ? "fault" : "deadlock", stop.message};
}

Json result_header(const dpu::Program& program, const Ending& ending, const Json& config,
                   std::string_view elf) {
  Json result = {{"schema", kResultSchema}, {"status", ending.status}};
  if (!ending.error.empty()) result["error"] = ending.error;
  result["config"] = config;
  result["provenance"] = {
      {"version", version()}, {"compiler", program.compiler}, {"kernel_hash", content_hash(elf)}};
  return result;
}

Json program_result(const dpu::Dpu& dpu, const Ending& ending, const Json& config,
                    std::string_view elf) {
  const dpu::Program& program = dpu.program();
  const dpu::SlotCycles& slots = dpu.counters().slots;
  DmaByCause by_cause;
  for (const std::vector<dpu::DmaCounts>& of_tasklet : dpu.counters().dma) {
    for (size_t cause = 0; cause < of_tasklet.size(); ++cause) {
      if (of_tasklet[cause].bytes > 0) by_cause[dpu.dma_causes()[cause]] += of_tasklet[cause];
    }
  }

  Json result = result_header(program, ending, config, elf);
  result["seconds"] = dpu.machine().seconds(dpu.now());
  result["instructions"] = slots.instructions();
  result["cycles"]["total"] = dpu.now();
  result["cycles"]["by_state"] = {{"issue", slots.issue},
                                  {"spin", slots.spin},
                                  {"replay", slots.replay},
                                  {"idle_dma", slots.idle_dma},
                                  {"idle_revolver", slots.idle_revolver},
                                  {"host", slots.host}};
  result["dma"] = {{"total", total_of(by_cause)},
                   {"by_cause", to_json(by_cause)},
                   {"by_size", by_size(dpu.counters())}};
  result["footprint"] = {
      {"iram_bytes", program.code.size() * isa::kInstructionBytes},
      {"wram_bytes", program.end_of(dpu::Space::Wram)},
      {"mram_bytes", std::max(program.end_of(dpu::Space::Mram), dpu.mram().high_water())}};
  result["events"] = dpu.events();
  return result;
}

void add_phases(Json& result, const std::map<std::string, PhaseTotals>& phases) {
  DmaByCause by_cause;
  const auto add = [&](const std::string& phase, const PhaseTotals& totals) {
    dpu::Cycles cycles = 0;
    Json steps = Json::object();
    for (const auto& [step, spent] : totals.cycles) {
      steps[step] = spent;
      cycles += spent;
    }
    for (const auto& [cause, counts] : totals.dma) by_cause[cause] += counts;
    result["cycles"]["by_phase"][phase] = cycles;
    result["cycles"]["by_step"][phase] = steps;
    result["dma"]["by_phase"][phase] = total_of(totals.dma);
    result["dma"]["by_phase_and_cause"][phase] = with_every_cause(to_json(totals.dma));
  };
  for (const char* phase : kPhases) add(phase, {});
  for (const auto& [phase, totals] : phases) add(phase, totals);
  result["dma"]["total"] = total_of(by_cause);
  result["dma"]["by_cause"] = with_every_cause(to_json(by_cause));
}

void add_host_time(Json& result, std::chrono::steady_clock::time_point start) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  result["host"] = {{"seconds", elapsed.count()}};
  if (!result.contains("instructions")) return;
  result["host"]["instructions_per_second"] =
      result["instructions"].get<double>() / elapsed.count();
}

}  // namespace pimgc
