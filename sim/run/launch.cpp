#include "sim/run/launch.hpp"

#include <algorithm>
#include <optional>

#include "sim/heap/dump_image.hpp"
#include "sim/kernel/kernel.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc {
namespace {

constexpr uint64_t kDefaultOldBytes = 10 << 20;
constexpr uint64_t kLeastWorkStackBytes = 64 << 10;
/// The heap starts on a DRAM row, so that its timing does not shift with the tables before it.
constexpr uint64_t kHeapAlignment = 1024;

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The kernel's classes come first in the table, in the order of its layout cache.
void add_kernel_classes(const dpu::Dpu& dpu, HeapMap& map) {
  const dpu::Symbol* start = dpu.program().find_symbol("__start_gc_classes");
  if (start == nullptr) return;
  const uint32_t end = dpu.program().symbol("__stop_gc_classes").address;
  map.launch.class_shift = map.classes.address() - start->address;
  for (uint32_t address = start->address; address < end; address += sizeof(gc::ClassEntry)) {
    const auto entry = dpu.wram().read_as<gc::ClassEntry>(address);
    map.classes.add({entry.bytes, {entry.first_map.bits}});
  }
}

uint64_t handle_count(const Config& config, const std::string& option) {
  if (option.empty()) return 0;
  return config.mutators * config.value("workload." + option).get<uint64_t>();
}

void write_numbers(dpu::Dpu& dpu, const Config& config, const gc::Launch& launch) {
  dpu.wram().write_as(dpu.program().symbol("gc_launch").address, launch);
  for (const Option& option : config.workload.options) {
    if (option.type != Option::Type::Count) continue;
    dpu.wram().write_as(dpu.program().symbol(option.key).address,
                        config.value(option.key).get<uint32_t>());
  }
}

}  // namespace

PreparedHeap prepare_heap(dpu::Dpu& dpu, const Config& config, const heaps::HeapGraph* dump) {
  const dpu::Program& program = dpu.program();
  const uint32_t base = mram_base(config.machine);
  HeapMap map{.classes = ClassTable(std::max(base, program.symbol("__sys_used_mram_end").address)),
              .mram_base = base,
              .mutators = config.mutators,
              .heap_address = program.symbol("gc_heap").address,
              .shadow_stacks_address = program.symbol("gc_shadow_stacks").address};
  add_kernel_classes(dpu, map);
  std::optional<DumpImage> image;
  if (dump != nullptr) image.emplace(*dump, map.classes);
  const std::string class_table = map.classes.image();

  const uint64_t used = image ? image->bytes() : 0;
  const uint64_t needed = used * config.collector.heap_parts;
  const uint64_t default_bytes =
      image ? std::max<uint64_t>(needed + config.young_bytes, 8) : kDefaultOldBytes;
  const uint64_t old_bytes = config.old_bytes ? *config.old_bytes : default_bytes;
  const uint64_t handles =
      (image ? dump->roots.size() : 0) + handle_count(config, config.workload.handles);
  const uint64_t weak_handles = handle_count(config, config.workload.weak_handles);

  const uint64_t handles_start = map.classes.address() + class_table.size();
  const uint64_t weak_start = handles_start + round_up(4 * handles, 8);
  const uint64_t old_start = round_up(weak_start + 4 * weak_handles, kHeapAlignment);
  const uint64_t mram_bytes = config.machine.mram_bytes;
  const uint64_t room = mram_bytes - std::min(mram_bytes, old_start + kLeastWorkStackBytes);
  if (needed > room) {
    throw InputError(
        "{}: under {} its objects need {} bytes of MRAM, and the machine has room for {}",
        config.value("workload.file").get<std::string>(), config.collector.name,
        with_commas(needed), with_commas(room));
  }
  if (old_bytes > room) {
    throw InputError(
        "heap.old: {} bytes do not fit MRAM, which has room for {} beside {} of tables",
        with_commas(old_bytes), with_commas(room), with_commas(mram_bytes - room));
  }

  const auto narrow = [](uint64_t value) { return static_cast<uint32_t>(value); };
  const uint64_t old_end = old_start + old_bytes;
  gc::Launch& launch = map.launch;
  launch.seed = config.seed;
  launch.young_bytes = config.young_bytes;
  launch.old = {narrow(old_start), narrow(old_start + used), narrow(old_end)};
  launch.handles = {narrow(handles_start), narrow(handles)};
  launch.weak_handles = {narrow(weak_start), narrow(weak_handles)};
  launch.spill = {narrow(old_end), narrow((mram_bytes - old_end) / 4)};
  if (needed > old_bytes) return {map, needed};

  dpu.mram().write(map.classes.address(), class_table);
  if (image) image->write(dpu.mram(), launch.old.start, launch.handles);
  write_numbers(dpu, config, launch);
  return {map, 0};
}

}  // namespace pimgc
