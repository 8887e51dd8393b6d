// Counts that a reader can derive. The tree has N nodes of R slots each, and N - 1 edges.
#include <map>

#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

constexpr uint64_t kN = 63;
constexpr uint64_t kR = 2;
constexpr uint64_t kEdges = kN - 1;

using ByCause = std::map<std::string, uint64_t>;

ByCause dmas_in(const std::string& phase, const std::string& settings) {
  const Json result = run_verified(settings + plugin("workload", "tree.hpp"));
  REQUIRE(result["collections"][phase] == 1);
  REQUIRE(result["objects"]["live"] == kN);
  ByCause counts;
  for (const auto& [cause, dmas] : result["dma"]["by_phase_and_cause"][phase].items()) {
    if (accesses(dmas) > 0) counts[cause] = accesses(dmas);
  }
  return counts;
}

}  // namespace

TEST_CASE("giy pays one DMA for each survivor, on any number of tasklets") {
  const std::string tasklets = GENERATE("1", "11", "24");
  CHECK(dmas_in("minor", "tasklets=" + tasklets) == ByCause{{"object_copy", kN}});
}

TEST_CASE("without the layout cache, giy pays four more reads for each survivor") {
  CHECK(dmas_in("minor", "collector.layout_cache=false") ==
        ByCause{{"object_copy", kN}, {"layout", 4 * kN}});
  CHECK(dmas_in("minor", "collector.layout_cache=false collector.batched=true") ==
        ByCause{{"object_copy", kN}, {"layout", 2 * kN}});
}

TEST_CASE("gen-cheney also reads each copy's header and slots, and writes the slots that moved") {
  CHECK(dmas_in("minor", "collector.name=gen-cheney") ==
        ByCause{{"object_copy", kN}, {"object_scan", kN + kN * kR}, {"slot_update", kEdges}});
}

TEST_CASE("dfs reads each slot and writes those that moved, or each object's slots at once") {
  CHECK(dmas_in("minor", "collector.name=dfs") ==
        ByCause{{"object_copy", kN}, {"object_scan", kN * kR}, {"slot_update", kEdges}});
  CHECK(dmas_in("minor", "collector.name=dfs collector.batched=true") ==
        ByCause{{"object_copy", kN}, {"object_scan", kN}, {"slot_update", kEdges / kR}});
}

TEST_CASE("young-compact promotes 1,512 bytes with one DMA") {
  CHECK(dmas_in("minor", "collector.name=young-compact") == ByCause{{"object_copy", 1}});
}

TEST_CASE("cheney reads and writes each object and its forwarding word, then scans the copy") {
  CHECK(dmas_in("major", "collector.name=cheney") == ByCause{{"object_copy", 2 * kN},
                                                             {"forwarding", 2 * kN},
                                                             {"object_scan", kN + kN * kR},
                                                             {"slot_update", kEdges}});
}

TEST_CASE("mark-compact walks the heap three times, and moves nothing if nothing died") {
  CHECK(dmas_in("major", "collector.name=mark-compact") ==
        ByCause{{"mark", 3 * kN},
                {"heap_walk", 3 * kN},
                {"forwarding", 2 * kN},
                {"object_scan", kN + 2 * kN * kR}});
}

TEST_CASE("the tutorial's collector saves one read of each object, and reports its own names") {
  const std::string source =
      "\"collector.source=" + source_path("examples/peeking_gc.hpp").string() + '"';
  CHECK(dmas_in("major", source) == ByCause{{"peek", kN},
                                            {"object_copy", kN},
                                            {"forwarding", kN},
                                            {"object_scan", kN + kN * kR},
                                            {"slot_update", kEdges}});
  const std::string graph =
      " workload.name=graph workload.nodes=3000 workload.table=40 heap.old=128KiB";
  const Json result = run_verified(source + graph + " collector.peek=16");
  CHECK(result["config"]["collector"]["peek"] == 16);
  CHECK(result["cycles"]["by_step"]["major"]["evacuate"] > 0);
  CHECK(result["events"]["peeked_whole"] > 0);
  CHECK(result["checksum"] == run_verified(graph)["checksum"]);
}

}  // namespace pimgc::test
