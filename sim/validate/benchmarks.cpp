#include "sim/validate/benchmarks.hpp"

#include <algorithm>
#include <chrono>

#include "sim/config/catalog.hpp"
#include "sim/simulate.hpp"
#include "sim/validate/prim.hpp"
#include "support/error.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/elf_writer.hpp"

namespace pimgc::validate {
namespace {

/// Enough that starting and stopping are lost in the counter's steps.
constexpr int64_t kTurns = 1024;

double cycles_a_turn(const Bench& bench, const std::string& kernel, uint32_t tasklets,
                     Bench::Constants constants = {}) {
  constants["TURNS"] = kTurns;
  return bench.cycles(kernel, tasklets, constants) / kTurns;
}

double millions_a_second(const Bench& bench, const std::string& kernel, const Json& row,
                         double units_a_turn, const Bench::Constants& constants = {}) {
  const uint32_t tasklets = row.at("tasklets");
  return tasklets * units_a_turn /
         bench.seconds(cycles_a_turn(bench, kernel, tasklets, constants)) / 1e6;
}

/// The published time is for 31 MiB. Copying is steady, so a part of each slice is timed.
double mram_copy(const Bench& bench, const Json& row) {
  constexpr int64_t kTotal = 31 << 20;
  const int64_t size = row.at("size");
  const uint32_t tasklets = row.at("tasklets");
  const int64_t slice = kTotal / tasklets / 8 * 8;
  const int64_t length = std::min(kTurns * size, int64_t{256} << 10);
  const double cycles =
      bench.cycles("mram_copy", tasklets, {{"SIZE", size}, {"SLICE", slice}, {"LENGTH", length}});
  return 1e3 * bench.seconds(cycles) * static_cast<double>(slice) / static_cast<double>(length);
}

auto stream(const std::string& kernel) {
  return [=](const Bench& bench, const Json& row) {
    return millions_a_second(bench, kernel, row, row.at("size"), {{"SIZE", row.at("size")}});
  };
}

auto latency(const std::string& kernel) {
  return [=](const Bench& bench, const Json& row) {
    return cycles_a_turn(bench, kernel, 1, {{"SIZE", row.at("size")}}) -
           cycles_a_turn(bench, "registers", 1);
  };
}

auto rate(const std::string& kernel, double units_a_turn) {
  return [=](const Bench& bench, const Json& row) {
    return millions_a_second(bench, kernel, row, units_a_turn);
  };
}

double revolver(const Bench& bench, const Json& row) {
  return cycles_a_turn(bench, "registers", row.at("tasklets")) /
         cycles_a_turn(bench, "registers", row.at("against"));
}

double replay(const Bench& bench, const Json& row) {
  return cycles_a_turn(bench, "replay", row.at("tasklets"), {{"POOL", row.at("pool")}});
}
double lock(const Bench& bench, const Json& row) {
  return cycles_a_turn(bench, "lock", row.at("tasklets"));
}
double wake(const Bench& bench, const Json& /*row*/) { return cycles_a_turn(bench, "wake", 2); }
double dma_order(const Bench& bench, const Json& row) {
  return bench.finish_times("dma_order", 4, {}).at(row.at("tasklet"));
}

/// The host's time to load and launch a program of 2,048 instructions that stops at once.
double load(const Bench& bench, const Json& /*row*/) {
  if (bench.device == nullptr) return bench.machine.host.load_microseconds;
  constexpr int kLoads = 20;
  dpu::Program program = toolchain::assemble("stop");
  program.code.resize(2048, program.code[0]);
  const std::string elf = toolchain::write_elf(program);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kLoads; ++i) {
    bench.device->load(elf);
    bench.device->launch();
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         kLoads;
}

/// The DPU's own cycles in a short `bst` run.
double collector(const Bench& bench, const Json& row) {
  Settings settings = bench.settings;
  for (const auto& [key, setting] : bench.settings.all()) {
    if (!key.starts_with("machine.") && !key.starts_with("upmem.") && key != "backend") {
      settings.erase(key);
    }
  }
  settings.add_json({{"collector.name", row.at("name")},
                     {"tasklets", row.at("tasklets")},
                     {"workload.name", "bst"},
                     {"workload.insertions", 5000},
                     {"heap.old", "256KiB"}},
                    "sim validate", {});
  const Json result = simulate(resolve(settings));
  if (result.at("status") != "ok") {
    throw InputError("the run of {} failed: {}", row.dump(), result.at("error").get<std::string>());
  }
  return result.at("cycles").at("total").get<double>() -
         result.value("/cycles/by_phase/host"_json_pointer, 0.0);
}

std::vector<Benchmark> make_benchmarks() {
  const auto count = [](const char* key, double min, double max) {
    return Option{.key = key, .min = min, .max = max};
  };
  const auto choice = [](const char* key, std::vector<std::string> names) {
    return Option{.key = key, .type = Option::Type::Choice, .choices = std::move(names)};
  };
  const Option tasklets = count("tasklets", 1, dpu::kMaxTasklets);
  const Option size = {.key = "size", .min = 8, .max = dpu::kMaxDmaBytes, .power_of_two = true};
  return {{"mram_copy", "ms", {size, tasklets}, mram_copy},
          {"mram_stream_read", "MB/s", {size, tasklets}, stream("mram_read")},
          {"mram_stream_write", "MB/s", {size, tasklets}, stream("mram_write")},
          {"mram_latency_read", "cycles", {size}, latency("mram_read")},
          {"mram_latency_write", "cycles", {size}, latency("mram_write")},
          {"gups", "MB/s", {tasklets}, rate("gups", 16)},
          {"int32_add", "MOPS", {tasklets}, rate("int32_add", 256)},
          {"wram_copy", "MB/s", {tasklets}, rate("wram_copy", 128 * 16)},
          {"revolver", "ratio", {tasklets, count("against", 1, dpu::kMaxTasklets)}, revolver},
          {"replay", "cycles", {count("pool", 1, 3), tasklets}, replay},
          {"lock", "cycles", {tasklets}, lock},
          {"wake", "cycles", {}, wake},
          {"dma_order", "cycles", {count("tasklet", 0, 3)}, dma_order},
          {"load", "us", {}, load},
          {"collector", "cycles", {choice("name", names_of("collector")), tasklets}, collector},
          {"prim",
           "ms",
           {choice("kernel", prim_kernels()),
            {.key = "size", .min = 4096, .max = 1 << 21, .power_of_two = true}},
           measure_prim}};
}

const std::vector<Benchmark>& benchmarks() {
  static const std::vector<Benchmark> all = make_benchmarks();
  return all;
}

std::vector<Row> rows_for_a_device() {
  std::vector<Row> rows = read_measurements(published_measurements()).rows;
  for (const int pool : {1, 2, 3}) {
    rows.push_back({"replay", {{"pool", pool}, {"tasklets", 16}}, "probe"});
  }
  for (const int tasklets : {1, 2, 11, 16}) {
    rows.push_back({"lock", {{"tasklets", tasklets}}, "probe"});
  }
  for (const int tasklet : {0, 1, 2, 3}) {
    rows.push_back({"dma_order", {{"tasklet", tasklet}}, "probe"});
  }
  for (const char* name : {"wake", "load"}) rows.push_back({name, Json::object(), "probe"});
  for (const auto& [name, tasklets] :
       {std::pair{"giy", 1}, {"giy", 11}, {"burst", 11}, {"dfs", 11}, {"cheney", 1}}) {
    rows.push_back({"collector", {{"name", name}, {"tasklets", tasklets}}, "independent"});
  }
  return rows;
}

}  // namespace

std::vector<std::string> benchmark_names() {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : benchmarks()) names.push_back(benchmark.name);
  return names;
}

const Benchmark& benchmark_named(const std::string& name) {
  const auto found = std::ranges::find(benchmarks(), name, &Benchmark::name);
  if (found == benchmarks().end()) throw InputError("there is no benchmark '{}'", name);
  return *found;
}

bool can_measure(const Bench& bench, const Row& row) {
  if (row.benchmark == "prim") return bench.prim_folder && bench.device == nullptr;
  return std::max(row.parameters.value("tasklets", 1U), row.parameters.value("against", 1U)) <=
         bench.machine.tasklets;
}

double measure(const Bench& bench, const Row& row) {
  return benchmark_named(row.benchmark).measure(bench, row.parameters);
}

Measurements measure_device(const Settings& settings) {
  const Config config = resolve(settings);
  std::optional<SdkDpu> device(std::in_place, config.value("upmem"), config.machine);
  Measurements measurements = {device->identity()};
  const Bench bench = {config.machine, settings, &*device};
  for (Row& row : rows_for_a_device()) {
    if (!can_measure(bench, row)) continue;
    // These come last, and allocate a DPU of their own from what may be the only rank.
    if (row.benchmark == "collector") device.reset();
    row.value = measure(bench, row);
    measurements.rows.push_back(row);
  }
  return measurements;
}

}  // namespace pimgc::validate
