// Both engines give the same result on every collector.
#include "sim/config/catalog.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

/// All of the result that may not depend on the engine.
Json result_on(const std::string& engine, const std::string& assignments) {
  Json result = run(assignments + " machine.engine=" + engine);
  REQUIRE(result["config"]["machine"]["engine"] == engine);
  result["config"]["machine"].erase("engine");
  result.erase("host");
  return result;
}

void compare_engines(std::string assignments) {
  const std::string collector = GENERATE(from_range(names_of("collector")));
  INFO(collector);
  // Small enough that a short run has collections of every kind.
  assignments += " heap.young=8KiB collector.name=" + collector;
  assignments += collector == "none" ? " heap.old=1MiB" : " heap.old=192KiB";

  const Json reference = result_on("reference", assignments);
  REQUIRE(reference["status"] == "ok");
  CHECK((reference["verified"] > 0) == (collector != "none"));
  CHECK(Json::diff(reference, result_on("fast", assignments)) == Json::array());
}

}  // namespace

TEST_CASE("the engines agree on every collector with one mutator") {
  compare_engines("workload.name=bst workload.insertions=4000");
}

TEST_CASE("the engines agree on every collector with racing mutators") {
  compare_engines(
      "workload.name=graph workload.nodes=4000 workload.table=50 workload.mutators=4 "
      "machine.pipeline.replay_threshold=2");
}

}  // namespace pimgc::test
