#include "sim/report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "models/isa/instruction.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace {

std::string count(const Json& number) { return with_commas(number.get<uint64_t>()); }

std::string percent(double part, double whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0 : 100 * part / whole);
}

std::string duration(double seconds) {
  if (seconds >= 1) return fmt::format("{:.3f} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.2f} ms", seconds * 1e3)
                         : fmt::format("{:.1f} us", seconds * 1e6);
}

std::string plugin_name(const Json& section) {
  if (section.contains("name")) return section.at("name");
  return std::filesystem::path(section.at("source").get<std::string>()).filename();
}

std::string headline(const Json& result) {
  const Json& config = result.at("config");
  std::string text;
  if (config.contains("collector")) {
    text = fmt::format("{} under {} on ", plugin_name(config.at("workload")),
                       plugin_name(config.at("collector")));
  }
  return fmt::format("{}{}: {}\n{} simulated, {} cycles, {} instructions\n", text,
                     config.at("machine").at("preset").get<std::string>(),
                     result.at("status").get<std::string>(), duration(result.at("seconds")),
                     count(result.at("cycles").at("total")), count(result.at("instructions")));
}

std::vector<std::string> cycle_column(const Json& cycles, const std::string& key,
                                      const char* title) {
  if (!cycles.contains(key)) return {};
  std::vector<std::string> lines = {title};
  for (const auto& [name, spent] : cycles.at(key).items()) {
    if (name == "host" && spent == 0) continue;
    lines.push_back(fmt::format("  {:<13} {:>14} {:>6}", name, count(spent),
                                percent(spent, cycles.at("total"))));
  }
  return lines;
}

std::string cycle_tables(const Json& cycles) {
  std::vector<std::string> left = cycle_column(cycles, "by_state", "Cycles by issue slot");
  std::vector<std::string> right = cycle_column(cycles, "by_phase", "Cycles by phase");
  if (!right.empty()) std::swap(left, right);
  left.resize(std::max(left.size(), right.size()));
  std::string text;
  for (size_t i = 0; i < left.size(); ++i) {
    text += i < right.size() ? fmt::format("{:<40}{}\n", left[i], right[i]) : left[i] + '\n';
  }
  return text;
}

uint64_t accesses(const Json& counts) {
  return counts.at("reads").get<uint64_t>() + counts.at("writes").get<uint64_t>();
}

std::string dma_table(const Json& result) {
  const Json& dma = result.at("dma");
  const double minors =
      result.contains("collections") ? result.at("collections").at("minor").get<double>() : 0;
  std::string text = fmt::format("{:<18}{:>14}{:>14}{:>16}{}\n", "DMAs by cause", "reads", "writes",
                                 "bytes", minors > 0 ? "    per minor GC" : "");
  const auto add_row = [&](const std::string& name, const Json& counts,
                           const std::string& in_minors) {
    text += fmt::format("  {:<16}{:>14}{:>14}{:>16}", name, count(counts.at("reads")),
                        count(counts.at("writes")), count(counts.at("bytes")));
    const uint64_t during_minors = minors > 0 ? accesses(dma.at(Json::json_pointer(in_minors))) : 0;
    if (during_minors > 0) {
      text += fmt::format("{:>16.1f}", static_cast<double>(during_minors) / minors);
    }
    text += '\n';
  };
  for (const auto& [cause, counts] : dma.at("by_cause").items()) {
    if (accesses(counts) > 0) add_row(cause, counts, "/by_phase_and_cause/minor/" + cause);
  }
  add_row("total", dma.at("total"), "/by_phase/minor");
  return text;
}

std::string heap_lines(const Json& result) {
  const Json& collections = result.at("collections");
  const Json& pauses = result.at("pauses");
  const Json& objects = result.at("objects");
  const double hertz = result.at("config").at("machine").at("clock_mhz").get<double>() * 1e6;
  const auto pause = [&](const char* key) {
    return duration(pauses.at(key).get<double>() / hertz);
  };

  std::string text =
      fmt::format("Collections  {} minor and {} major, {} verified; tasklets used: {}\n",
                  count(collections.at("minor")), count(collections.at("major")),
                  count(result.at("verified")), count(result.at("tasklets_used")));
  if (pauses.at("count") != 0) {
    text += fmt::format("Pauses       median {}, p95 {}, p99 {}, max {}\n", pause("p50"),
                        pause("p95"), pause("p99"), pause("max"));
  }
  text += fmt::format("Objects      {} allocated, {} promoted", count(objects.at("allocated")),
                      count(objects.at("promoted")));
  if (!objects.at("live").is_null()) {
    text += fmt::format(", {} live at the last major ({} bytes)", count(objects.at("live")),
                        count(objects.at("live_bytes")));
  }
  text += '\n';
  if (result.contains("messages")) {
    text += fmt::format("Messages     {} delivered, {} verified\n",
                        count(result.at("messages").at("delivered")),
                        count(result.at("messages").at("verified")));
  }
  for (const char* group : {"measures", "events"}) {
    for (const auto& [name, value] : result.at(group).items()) {
      text += fmt::format("{:<12} {} {}\n", "Counted", count(value), name);
    }
  }
  return text;
}

std::string footprint_line(const Json& result) {
  const Json& machine = result.at("config").at("machine");
  const auto part = [&](const char* key, double limit, double unit) {
    return fmt::format("{:.1f} of {:.4g}", result.at("footprint").at(key).get<double>() / unit,
                       limit / unit);
  };
  const double iram_bytes = machine.at("iram_instructions").get<double>() * isa::kInstructionBytes;
  return fmt::format("Footprint    IRAM {} KiB, WRAM {} KiB, MRAM {} MiB\n",
                     part("iram_bytes", iram_bytes, 1 << 10),
                     part("wram_bytes", machine.at("wram_bytes"), 1 << 10),
                     part("mram_bytes", machine.at("mram_bytes"), 1 << 20));
}

}  // namespace

std::string summary(const Json& result) {
  std::string text = fmt::format("{}\n{}\n{}\n", headline(result),
                                 cycle_tables(result.at("cycles")), dma_table(result));
  if (result.contains("collections")) text += heap_lines(result);
  text += footprint_line(result);
  if (!result.value("checksum", Json()).is_null()) {
    text += fmt::format("Checksum     {}\n", result.at("checksum").dump());
  }
  return text;
}

}  // namespace pimgc
