#include "sim/kernel/kernel.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/dpu/elf.hpp"
#include "sim/config/catalog.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/kernel_cache.hpp"

namespace pimgc {
namespace {

/// The vendor's linker keeps to the last 56 of v1A's lock bits, citing a fault in the others.
constexpr uint32_t kKernelLocks = 56;

uint32_t tasklets_of(const Config& config) { return std::max(config.workers, config.mutators); }

std::string declare_options(const Config& config, const Plugin& plugin, bool numbers_at_launch) {
  std::string text;
  for (const Option& option : plugin.options) {
    const std::string name = option.key.substr(option.key.find('.') + 1);
    if (option.type == Option::Type::Path) continue;
    if (option.type == Option::Type::Count && numbers_at_launch) {
      text += fmt::format("[[gnu::used]] inline uint32_t {} asm(\"{}\");\n", name, option.key);
      continue;
    }
    const char* type = option.type == Option::Type::Choice ? "gc::Name"
                       : option.type == Option::Type::Flag ? "bool"
                                                           : "uint32_t";
    text +=
        fmt::format("inline constexpr {} {} = {};\n", type, name, config.value(option.key).dump());
  }
  return text;
}

std::string include(const Plugin& plugin) {
  const std::string path = plugin.file;
  if (path.find_first_of("\"\r\n") != std::string::npos) {
    throw InputError("{}: C++ cannot include a path with a quote or a line break", path);
  }
  return "#include \"" + path + "\"\n";
}

void check_room_for_nursery(const dpu::Program& program, const Config& config) {
  const uint64_t needed = program.end_of(dpu::Space::Wram) + config.young_bytes;
  if (needed <= config.machine.wram_bytes) return;
  throw InputError(
      "the kernel does not fit WRAM: it needs {} bytes of {}. Lower heap.young, tasklets or stack. "
      "The largest parts:\n  {:>10}  heap.young{}",
      with_commas(needed), with_commas(config.machine.wram_bytes), with_commas(config.young_bytes),
      dpu::largest_symbols(program, dpu::Space::Wram));
}

}  // namespace

uint32_t mram_base(const dpu::Machine& machine) {
  return std::bit_ceil(std::max(static_cast<uint32_t>(machine.wram_bytes), 1U << 16));
}

std::string kernel_source(const Config& config) {
  if (config.machine.lock_bits < kKernelLocks) {
    throw InputError("machine.lock_bits: a kernel needs {}", kKernelLocks);
  }
  return fmt::format(R"(#include "gc/device/marks.hpp"
namespace gc::build {{
inline constexpr uint32_t tasklets = {};
inline constexpr uint32_t workers = {};
inline constexpr uint32_t mutators = {};
inline constexpr uint32_t first_lock = {};
inline constexpr uint32_t mram_base = {};
inline constexpr bool nursery = {};
inline constexpr bool weak_handles = {};
}}
namespace gc::option {{
{}}}
namespace workload::option {{
{}}}
{}{}#include "gc/runtime/main.hpp"
)",
                     tasklets_of(config), config.workers, config.mutators,
                     config.machine.lock_bits - kKernelLocks, mram_base(config.machine),
                     config.collector.nursery, !config.workload.weak_handles.empty(),
                     declare_options(config, config.collector, false),
                     declare_options(config, config.workload, true), include(config.collector),
                     include(config.workload));
}

std::vector<std::string> kernel_arguments() { return {"-I" + home().string(), "-Wall", "-Wextra"}; }

Kernel build_kernel(const Config& config) {
  const toolchain::CompileOptions options{
      kernel_arguments(), {tasklets_of(config), config.stack_bytes}, config.machine};
  toolchain::Compilation compiled = toolchain::KernelCache().get(kernel_source(config), options);
  dpu::Program program = dpu::elf::read(compiled.elf, "the kernel");
  check_room_for_nursery(program, config);
  dpu::check_fits(program, config.machine);
  return {std::move(compiled.elf), std::move(program), std::move(compiled.warnings)};
}

}  // namespace pimgc
