// What is done with a dump of any format: inspecting, sampling and rebuilding it.
#include "sim/config/catalog.hpp"
#include "sim/input/statistics.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/heap_files.hpp"
#include "tests/helpers/hprof_writer.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

struct SampleDump {
  SampleDump() { write_file(folder / "heap", sample_hprof()); }

  TemporaryFolder folder;
  std::string file = file_setting(folder / "heap");
};

}  // namespace

TEST_CASE("real files have their known counts") {
  if (skip_without(shared_path("heaps/expected.csv"))) return;
  for (const std::string& line : split(trim(read_file(shared_path("heaps/expected.csv"))), '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells[0] == "file") continue;
    INFO(cells[0]);
    const std::filesystem::path file = shared_path("heaps/" + cells[0]);
    if (cells[1].empty()) {
      CHECK_THAT(input_error([&] { inspect(file); }), has("OpenJ9") && has("jcmd"));
      continue;
    }
    const Json heap = inspect(file);
    for (size_t column = 0; const char* key : {"objects", "roots", "reachable", "dangling"}) {
      CHECK(heap[key] == std::stoull(cells[++column]));
    }
  }
}

TEST_CASE_METHOD(SampleDump, "the heap that inspect says a collector needs is enough") {
  const Json heap = inspect(folder / "heap");
  for (const Plugin& collector : all_plugins("collector")) {
    const Json result =
        run_verified("workload.name=snapshot tasklets=7 collector.name=" + collector.name + file +
                     "heap.old=" + heap["heap_needed"][collector.name].dump());
    if (collector.collects) CHECK(result["objects"]["live"] == kSampleReachable);
  }
}

TEST_CASE_METHOD(SampleDump, "a sample is connected, fits, follows its seed, and says what it is") {
  const std::string sampled = "workload.name=snapshot workload.sample=8KiB" + file;
  const Json result = run_verified(sampled);
  CHECK(result["input"]["is_sample"] == true);
  CHECK(result["input"]["whole"]["reachable"] == kSampleReachable);
  CHECK(result["objects"]["live"] == result["objects"]["allocated"]);
  CHECK(result["objects"]["live_bytes"] <= 8192);
  CHECK(result["objects"]["live_bytes"] > 7000);
  CHECK(result["checksum"] == run_verified(sampled)["checksum"]);
  CHECK(result["checksum"] != run_verified(sampled + "seed=2")["checksum"]);
}

TEST_CASE_METHOD(SampleDump,
                 "rebuilding gives the dump's live objects, beside the chosen garbage") {
  const Json clean = run_verified("workload.name=rebuild workload.garbage=0" + file);
  const Json dirty = run_verified("workload.name=rebuild workload.garbage=90" + file);
  CHECK(dirty["input"]["order"] == "synthetic");
  CHECK(dirty["input"]["shape"] == "real");
  CHECK(dirty["objects"]["live"] == kSampleReachable);
  CHECK(dirty["objects"]["live_bytes"] ==
        run_verified("workload.name=snapshot" + file)["objects"]["live_bytes"]);
  CHECK(dirty["objects"]["allocated"] > 5 * clean["objects"]["allocated"].get<int>());
  CHECK(dirty["collections"]["minor"] > clean["collections"]["minor"]);
}

TEST_CASE_METHOD(
    SampleDump,
    "each of several DPUs samples by its own seed, and the sum says that it is a sample") {
  const std::string sampled = "workload.name=snapshot workload.sample=8KiB" + file;
  const Json both = run_verified(sampled + "dpus=2");
  CHECK(both["input"]["is_sample"] == true);
  CHECK(both["dpus"][1]["input"]["whole"]["objects"] == kSampleObjects);
  CHECK(both["dpus"][1]["cycles"] == run_verified(sampled + "seed=2")["cycles"]);
}

TEST_CASE("a dump that is too large to rebuild is refused with the size that it needs") {
  const TemporaryFolder folder;
  HprofWriter dump;
  dump.long_array(1, 10'000'000, true);
  dump.root(1);
  write_file(folder / "heap", dump.file());
  CHECK_THAT(input_error([&] { run("workload.name=rebuild" + file_setting(folder / "heap")); }),
             has("80,000,008 bytes"));
}

}  // namespace pimgc::test
