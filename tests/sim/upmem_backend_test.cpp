// The upmem backend against our own libdpu. This tests the plumbing, not the hardware.
#include "sim/backend/sdk_dpu.hpp"
#include "sim/libdpu/include/dpu.h"
#include "sim/report/summary.hpp"
#include "sim/simulate.hpp"
#include "tests/helpers/heap_files.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

constexpr const char* kRun = "workload.insertions=3000 heap.old=128KiB ";

Json run_on_library(const std::string& assignments) {
  return simulate(
      resolve(settings_of(assignments + " backend=upmem \"upmem.library=" PIMGC_LIBDPU "\"")));
}

double on_dpu(const Json& result) {
  return result["cycles"]["total"].get<double>() -
         result.value("/cycles/by_phase/host"_json_pointer, 0.0);
}

}  // namespace

TEST_CASE(
    "a plain kernel on the upmem backend gives the model's checksum and cycles, and no more") {
  const std::string settings =
      kRun + GENERATE(as<std::string>(), "collector.name=giy", "collector.name=cheney",
                      "collector.name=burst", "collector.name=concurrent-mark",
                      "workload.name=handover workload.records=300",
                      "workload.name=trace" + file_setting(source_path("examples/ledger.trace")));
  const Json model = run_verified(settings);
  const Json device = run_on_library(settings);
  INFO(settings << device.value("error", ""));
  REQUIRE(device["status"] == "ok");
  CHECK(device["checksum"] == model["checksum"]);
  CHECK(std::abs(on_dpu(device) / on_dpu(model) - 1) < 0.01);
  CHECK(device["heap_checks"] > 0);
  CHECK(!device["footprint"].contains("mram_bytes"));
  CHECK_THAT(summary(device), has("on no hardware"));
  CHECK(device["provenance"]["device"]["is_simulated"] == true);
  for (const char* key : {"dma", "instructions", "pauses", "collections"}) {
    CHECK(!device.contains(key));
  }
}

TEST_CASE(
    "an instrumented kernel counts its DMAs as the model does, and every collection is checked") {
  const std::string settings = std::string(kRun) + "instrumented=true tasklets=1 collector.name=" +
                               GENERATE("giy", "cheney");
  const Json model = run_verified(settings);
  const Json device = run_on_library(settings);
  REQUIRE(device["status"] == "ok");
  CHECK(model["collections"]["major"] > 0);
  for (const char* key : {"checksum", "collections", "verified"}) CHECK(device[key] == model[key]);
  for (const auto& [cause, counts] : model["dma"]["by_cause"].items()) {
    INFO(cause);
    if (cause != "overlay") CHECK(device["dma"]["by_cause"].at(cause) == counts);
  }
  const Json plain = run_verified(settings + " instrumented=false");
  const double ratio = device["cycles"]["by_phase"]["major"].get<double>() /
                       plain["cycles"]["by_phase"]["major"].get<double>();
  CHECK((ratio > 1 && ratio < 2));
}

TEST_CASE("the upmem backend catches a broken collector") {
  const Json result = run_on_library(
      "instrumented=true workload.name=graph workload.nodes=3000 collector.fault=damaged-payload" +
      plugin("collector", "broken_minor_gc.hpp"));
  CHECK(result["status"] == "verify_failed");
}

TEST_CASE("the upmem backend says what is missing or wrong") {
  CHECK_THAT(input_error([] { run("backend=upmem upmem.library=/no/libdpu.so"); }),
             has("upmem_env.sh"));
  CHECK_THAT(input_error([] { run("backend=upmem upmem.library=libz.so.1"); }),
             has("has no function"));
  CHECK_THAT(run_on_library("workload.act=misalign" + plugin("workload", "misbehaving.hpp"))
                 .value("error", ""),
             has("the DPU faulted"));
  dpu_set_t all{};
  REQUIRE(dpu_alloc(DPU_ALLOCATE_ALL, nullptr, &all) == DPU_OK);
  CHECK_THAT(input_error([] { run_on_library(kRun); }), has("no DPU is free"));
  dpu_free(all);
}

TEST_CASE("the counter's steps and wraps are undone") {
  constexpr uint64_t kPeriod = uint64_t{16} << 32;
  CHECK(unwrap_counter(10, 30, 16, 0) == 320);
  CHECK(unwrap_counter(0xffff'fff0, 4, 16, 1e6) == 320);
  CHECK(unwrap_counter(10, 30, 16, 2.3 * kPeriod) == 2 * kPeriod + 320);
  CHECK(unwrap_counter(10, 9, 16, 1.01 * kPeriod) == kPeriod - 16);
}

}  // namespace pimgc::test
