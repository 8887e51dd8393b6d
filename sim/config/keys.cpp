#include "sim/config/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/config/catalog.hpp"

namespace pimgc {
namespace {

using enum Option::Type;

constexpr double kMaxDpus = 2560;

Option option_for(const dpu::Parameter& parameter) {
  Option option{.key = fmt::format("machine.{}", parameter.key),
                .doc = fmt::format("{} ({})", parameter.doc, dpu::basis_name(parameter.basis))};
  if (const auto* count = std::get_if<dpu::Count>(&parameter.field)) {
    option.type = count->is_size ? Size : Count;
    option.fallback = *count->value;
    option.min = static_cast<double>(count->min);
    option.max = static_cast<double>(count->max);
  } else if (const auto* real = std::get_if<dpu::Real>(&parameter.field)) {
    option.type = Real;
    option.fallback = *real->value;
    option.min = real->min;
    option.max = real->max;
  } else {
    const auto& choice = std::get<dpu::Choice>(parameter.field);
    option.type = Choice;
    option.fallback = choice.names.at(*choice.value);
    option.choices = choice.names;
  }
  return option;
}

void add_new(Options& options, const Options& more) {
  for (const Option& option : more) {
    if (std::ranges::count(options, option.key, &Option::key) == 0) options.push_back(option);
  }
}

}  // namespace

Options run_options() {
  const auto choice = [](const char* key, const char* fallback, const char* doc,
                         const std::vector<std::string>& choices) {
    return Option{.key = key, .type = Choice, .fallback = fallback, .doc = doc, .choices = choices};
  };
  return {
      choice("backend", "model", "What runs the kernel: the model, or real DPUs",
             {"model", "upmem"}),
      {"dpus", Count, 1,
       "How many DPUs share the batches, or else run side by side. DPU n adds n to the seed", 1,
       kMaxDpus},
      {"instrumented", Flag, false,
       "Have the kernel count its own DMAs and stop around each collection, as measuring on "
       "hardware needs"},
      {"tasklets", Count, 11, "How many tasklets may collect. A serial collector uses one", 1,
       dpu::kMaxTasklets},
      choice("collector.name", "giy", "One of the shipped collectors", names_of("collector")),
      {"collector.source", Path, {}, "A collector's file, in place of a name"},
      {"heap.young", Size, 28 << 10,
       "The size of the nursery in WRAM, for collectors that have one", 256, 1 << 24},
      {"heap.scratch", Size, 64 << 10,
       "Each mutator's MRAM outside the heap, in which an actor copies a message or a Java program "
       "keeps its output. Java programs share at least 1MiB by default",
       64, 1 << 30},
      {"heap.old",
       Size,
       {},
       "The size of the heap in MRAM, with its copy reserve and side tables. By default it is "
       "10MiB, or what a dump needs",
       8,
       1 << 30},
      choice("workload.name", "bst", "One of the shipped workloads", names_of("workload")),
      {"workload.source", Path, {}, "A workload's file, in place of a name"},
      {"workload.mutators", Count, 1, "How many tasklets run the workload", 1, dpu::kMaxTasklets},
      choice("compiler.optimise", "auto",
             "What a kernel is compiled for. With auto it is speed, or size where that would not "
             "fit IRAM",
             {"auto", "speed", "size"}),
      {"seed", Count, 1, "The seed of the workload's random numbers"},
      {"verify", Flag, true, "Check every allocation and collection, at no simulated cost"},
      {"stack",
       Size,
       {},
       "The size of a tasklet's call stack in WRAM. By default it is 1KiB with a nursery and 2KiB "
       "without, unless the workload asks for more",
       128,
       1 << 20},
  };
}

Options upmem_options() {
  return {{"upmem.library", Text, "libdpu.so", "The SDK's host library, by name or path"},
          {"upmem.profile", Text, "backend=hw",
           "The profile passed to dpu_alloc. The default rules out the SDK's simulator"}};
}

Options batch_options() {
  return {
      {.key = "host.collect",
       .type = Choice,
       .fallback = "alone",
       .doc = "When DPUs that serve batches do a major collection: each when it must, all in the "
              "same batch, or while they would wait for a DPU with more to do",
       .choices = {"alone", "together", "idle"}},
      {"host.full_at", Count, 75,
       "With together, all DPUs collect once one has used this percentage of the room that its "
       "last collection left",
       1, 100},
      {"host.idle_at", Count, 25,
       "With idle, a DPU may collect once it has used this percentage of that room", 1, 100},
      {"host.buffer", Size, 1 << 20,
       "The size of a DPU's buffer in MRAM for its part of a batch, and of that for its answers", 8,
       1 << 28}};
}

Options service_options() {
  const auto nth_cycle = [](const char* key, const char* doc) {
    return Option{key, Count, 0, doc};
  };
  const auto time = [](const char* key, double fallback, const char* doc) {
    return Option{key, Real, fallback, doc, 0, 1e6};
  };
  return {
      {.key = "link.name",
       .type = Choice,
       .fallback = "upmem",
       .doc = "The link between the DPUs and the marking service: the real host bus, or "
              "hypothetical shared memory or RDMA",
       .choices = {"upmem", "shm", "rdma"}},
      {"link.latency_microseconds",
       Real,
       {},
       "The latency of each transfer. By default it is 0.1 for shm, 3 for rdma, and the host bus's "
       "for upmem",
       0,
       1e6},
      {"link.gb_per_second",
       Real,
       {},
       "The bandwidth that all DPUs share. By default it is 50 for shm, 25 for rdma, and that of "
       "the DPUs' ranks for upmem. On upmem, "
       "machine.host also limits each DPU",
       0.001,
       1e4},
      {"marker.threads", Count, 4, "The marking threads in the pool that all DPUs share", 1, 1024},
      {"marker.speed", Real, 1, "The marker's speed, as a multiple of that in the DGC paper", 0.001,
       1000},
      {"marker.region", Size, 64 << 10, "How much of a heap the marker fetches at a time", 2048,
       1 << 30},
      {"marker.cache",
       Size,
       {},
       "The size of the marker's cache of regions, for each marking cycle. By default it is half "
       "of heap.old",
       8,
       1 << 30},
      {"marker.eviction", Real, 2,
       "A region evicts a cached one only if it has this many times as many objects waiting to be "
       "scanned",
       1, 1e6},
      {"marker.root_prefetch", Flag, true, "Fetch the regions that the roots point into first"},
      {"marker.overlap", Flag, true, "Go on marking while a region is being fetched"},
      {.key = "orchestrator.policy",
       .type = Choice,
       .fallback = "latest",
       .doc = "When marking cycles start: as late as is safe, as early as possible, or when each "
              "DPU asks",
       .choices = {"latest", "earliest", "none"}},
      {"orchestrator.period_ms", Real, 10, "The time between two of the orchestrator's plans", 1,
       1e4},
      {"orchestrator.headroom", Count, 10,
       "The percentage of the heap that should still be free when a planned marking cycle ends", 0,
       90},
      {"orchestrator.warm_up", Count, 1,
       "How many marking cycles each DPU runs locally before it uses the service"},
      {"orchestrator.search_nodes", Count, 500,
       "How many nodes the solver may search for each plan", 1, 1e7},
      nth_cycle("faults.marker_crash",
                "The marker dies in this remote cycle of each DPU; 0 for none"),
      nth_cycle("faults.lost_bitmap", "The bitmap of this remote cycle is lost"),
      nth_cycle("faults.repeated_bitmap",
                "The bitmap of this remote cycle arrives again during the next"),
      time("faults.link_down_at_ms", 0, "When the link fails"),
      time("faults.link_down_for_ms", 0, "How long the link stays down"),
      time("faults.orchestrator_down_at_ms", 0, "When the orchestrator stops"),
      time("faults.orchestrator_down_for_ms", 0,
           "How long until the orchestrator comes back, with its old plan"),
  };
}

Options machine_options() {
  Options options = {
      {"machine.preset", Text, "upmem-v1a",
       "A shipped machine, or a .json file of machine keys; the other keys override it"}};
  dpu::Machine defaults;
  for (const dpu::Parameter& parameter : dpu::parameters_of(defaults)) {
    options.push_back(option_for(parameter));
  }
  return options;
}

Options simulator_options() {
  Options options = machine_options();
  for (const Options& more : {run_options(), upmem_options(), batch_options(), service_options()}) {
    add_new(options, more);
  }
  return options;
}

Options all_options() {
  Options options = simulator_options();
  for (const char* part : {"collector", "workload"}) {
    for (const Plugin& plugin : all_plugins(part)) add_new(options, plugin.options);
  }
  return options;
}

Json preset_of(dpu::Machine machine) {
  Json preset;
  for (const dpu::Parameter& parameter : dpu::parameters_of(machine)) {
    if (parameter.basis != dpu::Basis::Simulator) {
      at_key(preset, parameter.key) = option_for(parameter).fallback;
    }
  }
  return preset;
}

void assign(const dpu::Parameter& parameter, const Json& value) {
  if (const auto* count = std::get_if<dpu::Count>(&parameter.field)) {
    *count->value = value;
  } else if (const auto* real = std::get_if<dpu::Real>(&parameter.field)) {
    *real->value = value;
  } else {
    const auto& choice = std::get<dpu::Choice>(parameter.field);
    const auto chosen = std::ranges::find(choice.names, value.get<std::string>());
    *choice.value = static_cast<uint8_t>(chosen - choice.names.begin());
  }
}

}  // namespace pimgc
