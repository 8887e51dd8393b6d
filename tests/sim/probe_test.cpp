#include <map>

#include "sim/run/pauses.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

/// A short run with minor collections and an overlay, and the file that one flag wrote.
struct Probed {
  explicit Probed(const std::string& flag, const std::string& window = "0:1000000000") {
    const TemporaryFolder folder;
    const ProcessResult ran = sim({"--set", "workload.insertions=1000", "--set", "heap.old=64KiB",
                                   "--json", "-", flag, folder / "file", "--window", window});
    INFO(ran.errors);
    REQUIRE(ran.errors.empty());
    result = Json::parse(ran.output);
    text = read_file(folder / "file");
    REQUIRE(result["collections"]["major"] > 0);
    REQUIRE(result["cycles"] == run("workload.insertions=1000 heap.old=64KiB")["cycles"]);
  }

  std::vector<std::string> lines() const { return split(trim(text), '\n'); }

  Json result;
  std::string text;
};

}  // namespace

TEST_CASE("a profile's call stacks add up to the cycles that the DPU ran") {
  const Probed probed("--folded");
  uint64_t cycles = probed.result["cycles"]["by_phase"]["host"];
  for (const std::string& line : probed.lines()) {
    cycles += std::stoull(line.substr(line.rfind(' ')));
  }
  CHECK(cycles == probed.result["cycles"]["total"]);
  CHECK_THAT(probed.text, has("gc::World::pause(gc::Request);gc::gray_in_young(unsigned int) "));
}

TEST_CASE(
    "a profile's call stacks start anew at each launch, and come back when a kernel resumes") {
  const TemporaryFolder folder;
  const auto stacks_of = [&](const std::string& assignments) {
    std::vector<std::string> arguments = {"--folded", folder / "stacks"};
    for (const std::string& assignment : split(assignments, ' ')) {
      arguments.insert(arguments.end(), {"--set", assignment});
    }
    REQUIRE(sim(arguments).errors.empty());
    return read_file(folder / "stacks");
  };
  // The workload reads its tree back after the last overlay.
  CHECK_THAT(stacks_of("workload.insertions=2000 heap.old=64KiB"),
             !has(";__bootstrap") && has("\n__bootstrap;main();gc::lisp2::collect() ") &&
                 has("\n__bootstrap;main();gc::mutate();workload::read_back("));
  // The store answers only after a launch has ended.
  CHECK_THAT(stacks_of("workload.name=store workload.records=100 workload.batch_size=16 "
                       "workload.batches=3 workload.mutators=3"),
             !has(";__bootstrap") &&
                 has("\n__bootstrap;main();gc::mutate();workload::store::send_record("));
}

TEST_CASE("a profile names functions and source lines") {
  CHECK_THAT(Probed("--profile").text, has("  gc::lisp2::collect()\n") && has("  bst.hpp:"));
}

TEST_CASE("a profile and a trace name the overlay that IRAM holds at the time") {
  const TemporaryFolder folder;
  write_file(folder / "paged.S", R"(
      move r0, 800; move r1, __image_of_first; ldmai r0, r1, 1; call r23, 100
      move r1, __image_of_second; ldmai r0, r1, 1; call r23, 100
      stop
      .overlay first, 100
    early: add r2, r2, 1; jump r23
      .overlay second, 100
    late: add r2, r2, 2; jump r23)");
  const ProcessResult ran = sim({"run", folder / "paged.S", "--profile", folder / "profile",
                                 "--trace", folder / "trace", "--window", "0:1000"});
  REQUIRE(ran.errors.empty());
  CHECK_THAT(read_file(folder / "profile"), has("  early\n") && has("  late\n"));
  CHECK_THAT(read_file(folder / "trace"),
             has("early+0 (pc 0x64 of overlay first): add r2, r2, 1") &&
                 has("late+0 (pc 0x64 of overlay second): add r2, r2, 2"));
}

TEST_CASE("a name among a template's arguments is shown as its text") {
  const dpu::Symbol clear = {
      "_ZN2gc3dma5clearIXtlNS_4NameEtlA6_jLj1869376609ELj1769234787ELj28271EEEEEEvjj"};
  CHECK(clear.readable_name() == "void gc::dma::clear<\"allocation\">(unsigned int, unsigned int)");
}

TEST_CASE("a timeline has every DMA, and phases that add up") {
  const Probed probed("--timeline");
  std::map<std::string, double> microseconds;
  uint64_t bytes = 0;
  const Json timeline = Json::parse(probed.text);
  for (const Json& event : timeline["traceEvents"]) {
    microseconds[event["name"]] += event.value("dur", 0.0);
    bytes += event["args"].value("bytes", 0);
  }
  CHECK(bytes == probed.result["dma"]["total"]["bytes"]);
  for (const auto& [phase, cycles] : probed.result["cycles"]["by_phase"].items()) {
    CHECK(std::abs(microseconds[phase] - (cycles.get<double>() / 350)) < 0.05);
  }
}

TEST_CASE("an instruction trace has exactly its window") {
  const std::vector<std::string> wide = Probed("--trace", "999,000:1,002,000").lines();
  std::vector<std::string> expected;
  for (const std::string& line : wide) {
    if (std::stoull(line) / 1000 == 1000) expected.push_back(line);
  }
  REQUIRE_FALSE(expected.empty());
  CHECK(Probed("--trace", "1000000:1001000").lines() == expected);
}

TEST_CASE("the log has a row for each collection") {
  const Probed probed("--log");
  uint64_t promoted = 0;
  uint64_t minor_writes = 0;
  for (const std::string& line : probed.lines()) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells[0] != "minor") continue;
    minor_writes += std::stoull(cells[5]);
    promoted += std::stoull(cells[10]);
  }
  CHECK(probed.lines().size() - 1 == probed.result["verified"]);
  CHECK(promoted == probed.result["objects"]["promoted"]);
  CHECK(minor_writes == probed.result["dma"]["by_phase"]["minor"]["writes"]);
}

TEST_CASE("minimum utilisation is that of the worst window") {
  const Pauses pauses = {{10, 20}, {50, 55}, {58, 68}, {95, 100}};
  CHECK(minimum_utilisation(pauses, 10, 100) == 0);
  CHECK(minimum_utilisation(pauses, 20, 100) == 0.25);
  CHECK(minimum_utilisation(pauses, 100, 100) == 0.7);
  CHECK(minimum_utilisation({{90, 100}}, 40, 100) == 0.75);
}

}  // namespace pimgc::test
