#include "sim/run/host.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace pimgc {
namespace {

std::string describe_failure(const gc::Outcome& outcome, const Config& config) {
  using enum gc::Outcome::Failure;
  switch (outcome.failure) {
    case WorkStackFull: return "the work stack filled the MRAM that heap.old leaves free";
    case ScratchFull: return "an actor's copy needs more than heap.scratch";
    case TableFull: return "the forwarding table outgrew its part of heap.old";
    default:
      return fmt::format("heap.old has no room for another object of {} bytes{}",
                         with_commas(outcome.wanted_bytes),
                         config.young_bytes > 0 ? " beside a nursery's worth of survivors" : "");
  }
}

}  // namespace

Host::Host(dpu::Dpu& dpu, Monitor& monitor, const Config& config, const Programs& programs,
           HeapPlan& plan)
    : dpu_(dpu), monitor_(monitor), config_(config), programs_(programs), plan_(plan) {
  dpu_.load(programs_.kernels[0].program);
}

Ending Host::run() {
  if (!plan_.has_room()) {
    return {"out_of_memory", fmt::format("the dump needs a heap.old of {} bytes",
                                         with_commas(plan_.least_old_bytes))};
  }
  plan_.write(dpu_.mram());
  for (uint32_t index = 0; index < programs_.kernels.size(); ++index) {
    start_kernel(index);
    if (Ending ending = run_kernel(programs_.kernels[index]); !ending.is_ok()) return ending;
    checksum_ += outcome().checksum;
  }
  return {};
}

std::map<std::string, uint64_t> Host::measures() const {
  constexpr std::string_view kPrefix = "measures.";
  std::map<std::string, uint64_t> sums;
  for (const dpu::Symbol& symbol : dpu_.program().symbols) {
    if (symbol.space != dpu::Space::Wram || !symbol.name.starts_with(kPrefix)) continue;
    for (uint32_t offset = 0; offset + 4 <= symbol.size; offset += 4) {
      sums[symbol.name.substr(kPrefix.size())] +=
          dpu_.wram().read_as<uint32_t>(symbol.address + offset);
    }
  }
  return sums;
}

void Host::start_kernel(uint32_t index) {
  HeapMap& map = plan_.map;
  if (index > 0) {
    for (uint32_t heap = 0; heap < map.heaps; ++heap) {
      plan_.heaps[heap] = HeapView(map, dpu_.wram(), dpu_.mram(), heap).spaces();
    }
    replace_program(programs_.kernels[index], map.launch);
  }
  monitor_.phases().start_mutators();
  map.heaps_address = map.launch.saved.heap = address_of("gc_heaps");
  map.shadow_stacks_address = map.launch.saved.shadow_stacks = address_of("gc_shadow_stacks");
  const dpu::Symbol* deliveries = dpu_.program().find_symbol("gc_deliveries");
  map.deliveries_address = deliveries == nullptr ? 0 : deliveries->address;
  map.launch.class_shift = plan_.class_shifts[index];

  dpu_.wram().write_as(address_of("gc_launch"), map.launch);
  for (uint32_t heap = 0; heap < map.heaps; ++heap) {
    dpu_.wram().write_as(map.heaps_address + heap * sizeof(gc::Heap), plan_.heaps[heap]);
  }
  for (const Option& option : config_.workload.options) {
    if (option.type != Option::Type::Count) continue;
    dpu_.wram().write_as(address_of(option.key), config_.value(option.key).get<uint32_t>());
  }
}

Ending Host::run_kernel(const Kernel& kernel) {
  gc::Launch resumed = plan_.map.launch;
  resumed.resumes = 1;
  Ending ending = launch();
  while (ending.is_ok() && programs_.overlay && outcome().wants_overlay != 0) {
    replace_program(*programs_.overlay, plan_.map.launch);
    ending = launch();
    if (!ending.is_ok()) return ending;
    replace_program(kernel, resumed);
    ending = launch();
  }
  if (!ending.is_ok() || outcome().finished_mutators == config_.mutators) return ending;
  return {"deadlock", "every tasklet stopped before the workload ended" + dpu_.describe_tasklets()};
}

void Host::replace_program(const Kernel& next, const gc::Launch& launch) {
  const dpu::Machine& machine = dpu_.machine();
  monitor_.phases().wait_for_host("load", machine.cycles_in(machine.host.load_microseconds));
  dpu_.load(next.program);
  dpu_.wram().write_as(address_of("gc_launch"), launch);
}

Ending Host::launch() {
  const dpu::Stop stop = dpu_.launch(monitor_);
  if (outcome().failure == gc::Outcome::Failure::None) return Ending::of(stop);
  return {"out_of_memory", describe_failure(outcome(), config_)};
}

uint32_t Host::address_of(const std::string& symbol) const {
  return dpu_.program().symbol(symbol).address;
}

gc::Outcome Host::outcome() const {
  return dpu_.wram().read_as<gc::Outcome>(address_of("gc_outcome"));
}

}  // namespace pimgc
