#include "sim/backend/upmem_backend.hpp"

#include <utility>

#include "sim/heap/reachability.hpp"

namespace pimgc {

using dpu::Space;
using gc::Errand;

UpmemBackend::UpmemBackend(const Config& config, const HeapMap& map)
    : config_(config), map_(map), dpu_(config.value("upmem"), config.machine) {}

UpmemBackend::UpmemBackend(const Config& config, const HeapMap& map, const SdkDpu& set,
                           uint32_t dpu)
    : config_(config), map_(map), dpu_(set, dpu) {}

dpu::Cycles UpmemBackend::follow_launch(const SdkDpu& set) {
  followed_ = dpu_.stop_after(set);
  const uint32_t address = kernel_->program.symbol("gc_outcome").address;
  wram_.write(address, dpu_.read(Space::Wram, address, sizeof(gc::Outcome)));
  const auto outcome = wram_.read_as<gc::Outcome>(address);
  // WRAM is slow to read, and most launches end with nothing else in it for the host.
  if (outcome.errand != Errand::Batch || config_.instrumented) fetch_wram();
  return dpu_.cycles_between(outcome.started, outcome.stopped);
}

void UpmemBackend::publish_mram(uint32_t address, uint32_t bytes) {
  dpu_.write(Space::Mram, address, mram_.copy(address, bytes));
}

void UpmemBackend::load(const Kernel& kernel) {
  const double start = dpu_.host_seconds();
  dpu_.load(kernel.elf);
  if (std::exchange(kernel_, &kernel) != nullptr) {
    loading_cycles_ += dpu_.machine().cycles_in((dpu_.host_seconds() - start) * 1e6);
  }
  fetch_wram();
}

dpu::Stop UpmemBackend::launch() {
  if (followed_) return std::exchange(followed_, std::nullopt).value_or(dpu::Stop());
  dpu_.write(Space::Wram, 0, wram_.read(0, wram_.size()));
  dpu::Stop stop = dpu_.launch();
  fetch_wram();
  return stop;
}

void UpmemBackend::on_stop(const gc::Outcome& outcome) {
  const dpu::Cycles cycles = dpu_.cycles_between(outcome.started, outcome.stopped);
  cycles_ += cycles;
  auto& steps = phases_[phase_].cycles;
  steps.resize(1);
  steps[0].second += cycles;
  if (config_.instrumented) collect_tallies();

  // An overlay leaves the roots in the saved kernel, where the next stop will show them.
  if (std::exchange(is_in_overlay_, outcome.errand == Errand::Overlay)) return;
  if (outcome.errand == Errand::Batch) return;
  fetch_heap();
  if (outcome.errand >= Errand::MinorBegins) return follow_collection(outcome.errand);
  if (!config_.verify) return;
  for (uint32_t heap = 0; heap < map_.heaps; ++heap) {
    check_well_formed(HeapView(map_, wram_, mram_, heap));
  }
  ++heap_checks_;
}

BusyTime UpmemBackend::busy_time() {
  const dpu::Cycles busy = cycles_ + loading_cycles_;
  if (!config_.instrumented) return {busy};
  dpu::Cycles collecting = busy;
  for (const auto& [step, cycles] : phases_["mutator"].cycles) collecting -= cycles;
  return {busy, collecting, watch_.majors()};
}

void UpmemBackend::follow_collection(Errand errand) {
  if (errand == Errand::Collected) {
    watch_.end_collection(0);
    phase_ = "mutator";
  } else {
    watch_.begin_collection(0, errand == Errand::MajorBegins);
    phase_ = errand == Errand::MajorBegins ? "major" : "minor";
  }
}

/// Only the blocks that differ are written, since the verifier takes a write to mean a change.
void UpmemBackend::fetch_heap() {
  constexpr uint32_t kBlock = dpu::Memory::kBlockBytes;
  const uint32_t start = map_.launch.handles.address;
  const std::string contents = dpu_.read(Space::Mram, start, map_.old.end - start);
  for (size_t offset = 0; offset < contents.size(); offset += kBlock) {
    const std::string_view block = std::string_view(contents).substr(offset, kBlock);
    if (block != mram_.copy(start + offset, block.size())) mram_.write(start + offset, block);
  }
}

void UpmemBackend::collect_tallies() {
  const dpu::Symbol* start = kernel_->program.find_symbol("__start_gc_tallies");
  const dpu::Symbol* stop = kernel_->program.find_symbol("__stop_gc_tallies");
  if (start == nullptr || stop == nullptr) return;
  for (uint32_t address = start->address; address < stop->address;) {
    const std::string_view name = wram_.read(address, gc::kMaxNameLength);
    dpu::DmaCounts& counts = phases_[phase_].dma[std::string(name.substr(0, name.find('\0')))];
    address += gc::kMaxNameLength;
    for (uint32_t tasklet = 0; tasklet < config_.tasklets();
         ++tasklet, address += sizeof(gc::Tally)) {
      const auto now = wram_.read_as<gc::Tally>(address);
      const gc::Tally was = is_in_overlay_ ? gc::Tally() : std::exchange(tallies_[address], now);
      counts += {now.reads - was.reads, now.writes - was.writes, now.bytes - was.bytes};
    }
  }
}

void UpmemBackend::measure(Result& result) {
  result.provenance.device = dpu_.identity();
  // Whatever turns this result's cycles into times must use the chip's clock.
  result.config["machine"]["clock_mhz"] = dpu_.machine().clock_mhz;
  result.heap_checks = heap_checks_;
  if (!result.ending.is_ok()) return;
  result.seconds = dpu_.machine().seconds(cycles_);
  result.cycles = cycles_;
  if (!config_.instrumented) return;
  result.phases = phases_;
  result.heap = watch_.counts();
}

}  // namespace pimgc
