#include "sim/libdpu/report.hpp"

#include <cstdlib>

#include "sim/config/json.hpp"
#include "sim/libdpu/errors.hpp"
#include "support/files.hpp"

namespace pimgc::libdpu {

Report& Report::of_process() {
  static Report report;
  return report;
}

Report::~Report() {
  guarded([&] { save(); });
}

void Report::add(const std::string& kind, double seconds, uint64_t amount) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[kind];
  ++entry.count;
  entry.seconds += seconds;
  entry.amount += amount;
}

void Report::save() {
  const char* file = std::getenv("PIMGC_REPORT");
  if (file == nullptr) return;
  const std::scoped_lock lock(mutex_);
  Json json = {{"schema", 1}};
  for (const std::string kind : {"kernel", "launch", "to_dpu", "from_dpu"}) {
    const Entry& entry = entries_[kind];
    json[kind] = {{"count", entry.count}, {"seconds", entry.seconds}};
    if (kind != "launch") json[kind][kind == "kernel" ? "instructions" : "bytes"] = entry.amount;
  }
  write_file(file, json_text(json));
}

}  // namespace pimgc::libdpu
