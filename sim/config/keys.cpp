#include "sim/config/keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/config/catalog.hpp"

namespace pimgc {
namespace {

using enum Option::Type;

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

}  // namespace

Options run_options() {
  const auto choice = [](const char* key, const char* fallback, const char* doc,
                         const std::vector<std::string>& choices) {
    return Option{.key = key, .type = Choice, .fallback = fallback, .doc = doc, .choices = choices};
  };
  return {
      choice("backend", "model", "What runs the kernel", {"model"}),
      {"tasklets", Count, 11, "How many may collect; a serial collector uses one", 1,
       dpu::kMaxTasklets},
      choice("collector.name", "giy", "One of the shipped collectors", names_of("collector")),
      {"collector.source", Path, {}, "A collector's file, in place of a name"},
      {"heap.young", Size, 28 << 10, "The nursery in WRAM, for collectors that have one", 256,
       1 << 24},
      {"heap.scratch", Size, 64 << 10,
       "Each actor's MRAM beside the heap, for the log, table and stack of a copy", 64, 1 << 30},
      {"heap.old",
       Size,
       {},
       "All MRAM for objects, copy reserve included. Left out: 10MiB, or what a dump needs",
       8,
       1 << 30},
      choice("workload.name", "bst", "One of the shipped workloads", names_of("workload")),
      {"workload.source", Path, {}, "A workload's file, in place of a name"},
      {"workload.mutators", Count, 1, "How many tasklets run the workload", 1, dpu::kMaxTasklets},
      {"seed", Count, 1, "Of the workload's random numbers"},
      {"verify", Flag, true, "Check the heap around every collection, at no simulated cost"},
      {"stack",
       Size,
       {},
       "Each tasklet's call stack in WRAM. Left out: 1KiB beside a nursery, or 2KiB",
       128,
       1 << 20},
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

Options all_options() {
  Options options = machine_options();
  const auto add = [&](const Options& more) {
    for (const Option& option : more) {
      if (std::ranges::count(options, option.key, &Option::key) == 0) options.push_back(option);
    }
  };
  add(run_options());
  for (const char* part : {"collector", "workload"}) {
    for (const Plugin& plugin : all_plugins(part)) add(plugin.options);
  }
  return options;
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
