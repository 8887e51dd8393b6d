#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

using Fault = std::pair<std::string, std::string>;

/// The plugin must be sound without the fault, so that the fault is what the verifier sees.
void check_caught(const std::string& settings, const std::string& part, const Fault& fault,
                  const std::string& where) {
  run_verified(settings);
  const Json result = run(settings + ' ' + part + ".fault=" + fault.first);
  INFO(fault.first);
  REQUIRE(result["status"] == "verify_failed");
  CHECK_THAT(result["error"].get<std::string>(), has(where) && has(fault.second));
  CHECK(result["checksum"].is_null());
}

constexpr const char* kGraph =
    "workload.name=graph workload.nodes=3000 workload.table=40 workload.cycles=50 heap.old=128KiB";

}  // namespace

TEST_CASE("the verifier catches a broken major collection") {
  const Fault fault =
      GENERATE(Fault{"missed-slot", "path: handle"}, Fault{"lost-root", "freed"},
               Fault{"doubled-copy", "copied twice"}, Fault{"damaged-payload", "is damaged"},
               Fault{"garbage", "garbage remains"}, Fault{"missed-weak", "weak handle"});
  check_caught(kGraph + plugin("collector", "broken_major_gc.hpp"), "collector", fault,
               "major collection 1: ");
}

TEST_CASE("the verifier catches a broken minor collection") {
  const Fault fault =
      GENERATE(Fault{"missed-slot", "path: "}, Fault{"lost-root", "freed"},
               Fault{"doubled-copy", "held"}, Fault{"damaged-payload", "is damaged"},
               Fault{"no-barrier", "freed"}, Fault{"damaged-old", "is old, but was changed"});
  check_caught(kGraph + plugin("collector", "broken_minor_gc.hpp"), "collector", fault,
               "minor collection ");
}

TEST_CASE("the verifier catches a broken copy of a message") {
  const Fault fault =
      GENERATE(Fault{"shared", "shares the object"}, Fault{"wrong", "field 1"},
               Fault{"no-undo", "sender's object"}, Fault{"stray", "sender's heap was changed"});
  check_caught(
      "collector.name=cheney workload.mutators=2" + plugin("workload", "broken_messages.hpp"),
      "workload", fault, "a message to actor 1: ");
}

TEST_CASE("the verifier blames the workload for a reference kept across a collection") {
  const Json result = run("workload.act=stale" + plugin("workload", "misbehaving.hpp"));
  CHECK_THAT(result.value("error", ""), has("no object even before the collection"));
}

TEST_CASE("verifying costs no simulated cycle") {
  const Json unverified = run(std::string(kGraph) + " verify=false");
  CHECK(unverified["verified"] == 0);
  CHECK(unverified["cycles"] == run_verified(kGraph)["cycles"]);
}

}  // namespace pimgc::test
