#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "sim/config/catalog.hpp"
#include "sim/simulate.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/heap_files.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

// Object 1 is rooted twice and dropped once, 2 hangs on it, 3 is in a static, and 4 dies.
constexpr const char* kTrace = R"(% a comment
a T0 O1 S24 N2
+ O1
+ T0 O1
a S16 O2 N0
w P1 #1 O2
a T1 O3 S40 N1
c C7 F0 O3
a O4 S8 N1
+ O4
r O4 F0 S4
s P1 F8 S4
x O1 L1
- O4
- T0 O1
)";

Json replay(const std::string& trace, const std::string& assignments = "") {
  const TemporaryFolder folder;
  write_file(folder / "heap", trace);
  return run_verified("workload.name=trace" + file_setting(folder / "heap") + assignments);
}

/// It also uses objects that no root has reached for a while, as real traces do.
std::string random_trace(uint32_t seed) {
  std::mt19937 random(seed);
  std::string trace;
  std::vector<uint64_t> roots;
  for (uint64_t newest = 1; newest <= 1500; ++newest) {
    const auto recent = [&] {
      return newest - random() % std::min<uint64_t>(newest, random() % 8 == 0 ? 300 : 10);
    };
    trace += fmt::format("a O{} S{} N3\n", newest, 8 + random() % 100);
    for (uint32_t left = random() % 4; left > 0; --left) {
      const uint64_t parent = recent();
      const uint64_t slot = random() % 3;
      trace += fmt::format("w P{} #{} O{}\n", parent, slot, random() % 4 == 0 ? 0 : recent());
    }
    if (random() % 50 == 0) trace += fmt::format("c C1 F{} O{}\n", newest % 3, recent());
    if (random() % 5 == 0) trace += fmt::format("+ O{}\n", roots.emplace_back(recent()));
    if (roots.size() < 20) continue;
    std::swap(roots[random() % roots.size()], roots.back());
    trace += fmt::format("- O{}\n", roots.back());
    roots.pop_back();
  }
  return trace;
}

}  // namespace

TEST_CASE("a trace gives the same heap however it was saved") {
  const std::string trace = kTrace;
  const Counts expected = {4, 2, 3, 0};
  CHECK(counts_in(trace) == expected);
  CHECK(counts_in("\xef\xbb\xbf" + boost::replace_all_copy(trace, "\n", " \r\n\r\n")) == expected);
  CHECK(counts_in(boost::replace_all_copy(std::string(trim(trace)), " ", "\t ")) == expected);
  CHECK(counts_in(gzipped(lower_case(trace))) == expected);
  CHECK(replay(trace)["objects"]["live"] == 3);
}

TEST_CASE("a bad trace is refused with its line, by inspect and by a run") {
  const auto [line, cause] = GENERATE(
      table<std::string, std::string>({{"w P1 #2 O2", "line 16: object 1 has no slot 2"},
                                       {"w P9 #0 O2", "line 16: object 9 was never allocated"},
                                       {"w P1 #0 O9", "line 16: object 9 was never allocated"},
                                       {"a O5 N1", "line 16: it lacks its S tag"},
                                       {"a O5 S9999999999", "is not from 0 to"},
                                       {"+ O", "line 16"},
                                       {"q O1", "no operation"},
                                       {"% pimgc trace", "truncated"}}));
  CHECK_THAT(input_error([&] { counts_in(kTrace + line); }), has(cause));
  CHECK_THAT(input_error([&] { replay(kTrace + line); }), has(cause));
  CHECK_THAT(input_error([&] { counts_in("% nothing\n"); }), has("without any allocation"));
}

TEST_CASE("what the recorder missed is a warning in the result") {
  const std::string body = kTrace;
  const Json result = replay("% pimgc trace 2\n" + body + "% warning: 3 stores\x1b\n% end\n");
  CHECK(result["input"]["warnings"] == Json::array({"3 stores"}));
  CHECK_THAT(warnings_in("% pimgc trace\n" + body + "% end\n"), has("record it again"));
  CHECK(warnings_in(body + "% warning: another tool's comment\n").empty());
}

TEST_CASE("a damaged trace never crashes the reader") { check_mutations(kTrace); }

TEST_CASE("a random trace leaves what its roots reach, under every collector") {
  const uint32_t seed = GENERATE(range(0U, seed_count(2)));
  const std::string trace = random_trace(seed);
  const Json checksum = replay(trace, "collector.name=none")["checksum"];
  for (const Plugin& collector : all_plugins("collector")) {
    if (!collector.collects) continue;
    const Json result =
        replay(trace, "heap.young=4KiB tasklets=7 collector.name=" + collector.name);
    CHECK(result["objects"]["live"] == counts_in(trace)[2]);
    CHECK(result["checksum"] == checksum);
  }
}

TEST_CASE("a new object survives a collection that moving an older root to a handle starts") {
  std::string trace;
  // Each handle is remembered, so the remembered set fills before the nursery does.
  for (int id = 1; id <= 3000; ++id) trace += fmt::format("a O{0} S32 N1\n+ O{0}\n", id);
  const std::string collector = GENERATE("giy", "burst", "gen-cheney");
  const Json result = replay(trace, "collector.name=" + collector);
  CHECK(result["collections"]["minor"] > 3);
  CHECK(result["objects"]["live"] == 3000);
}

TEST_CASE("the replayer's table keeps no garbage alive, and its work is set apart") {
  std::string trace;
  // Long enough that the steps come in two parts.
  for (int id = 1; id <= 90'000; ++id) {
    trace += fmt::format("a O{0} S64\n+ O{0}\nr O{0} F0\n- O{0}\n", id);
  }
  const Json result = replay(trace, "heap.old=64KiB");
  CHECK(result["objects"]["allocated"] == 90'000);
  CHECK(result["objects"]["promoted"] == 0);
  CHECK(result["cycles"]["by_phase"]["replay"] > 0);
  CHECK(accesses(result["dma"]["by_phase"]["replay"]) > 0);
  CHECK(accesses(result["dma"]["by_phase"]["mutator"]) < 100);
}

TEST_CASE("a replayed read costs the mutator only its load") {
  std::string reads = "a O1 S16\n+ O1\n";
  const Json few = replay(reads + "r O1\n");
  for (int i = 0; i <= 1000; ++i) reads += "r O1\n";
  const auto mutator = [](const Json& result) {
    return result["cycles"]["by_phase"]["mutator"].get<int>();
  };
  CHECK(mutator(replay(reads)) - mutator(few) < 1000 * 8 * 11);
}

TEST_CASE("the record of a collection leaves out the replayer's table") {
  uint64_t cycles = 0;
  uint64_t reads = 0;
  const auto add = [&](const CollectionRecord& record) {
    if (record.kind != "minor") return;
    cycles += record.cycles;
    reads += record.dma.reads;
  };
  Settings settings;
  settings.add_file(source_path("configs/trace.json"));
  const Json result = simulate(resolve(settings), {.on_collection = add});
  CHECK(reads == result["dma"]["by_phase"]["minor"]["reads"]);
  CHECK(cycles == result["cycles"]["by_phase"]["minor"]);
}

}  // namespace pimgc::test
