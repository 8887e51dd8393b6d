#include "sim/backend/model_backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/run/source_places.hpp"
#include "support/text.hpp"

namespace pimgc {

ModelBackend::ModelBackend(const Config& config, const HeapMap& map, const Probes& probes,
                           service::Seat* seat, LastWrite* last_write)
    : config_(config),
      map_(map),
      probes_(probes),
      last_write_(last_write),
      dpu_(config.machine),
      records_(dpu_),
      phases_(dpu_, config, probes),
      collections_(dpu_, map, phases_, probes),
      witness_{[this](uint32_t heap) { return take_records(heap); },
               [this] { return workload_writes_mram(dpu_.program()); }},
      watch_(map, dpu_.wram(), dpu_.mram(), config.verify, &witness_,
             [this](uint32_t tasklet, const CollectionRecord& record) {
               collections_.add(tasklet, record);
               last_check_ = dpu_.now();
             }) {
  for (dpu::Tracer* tracer : probes.tracers) dpu_.attach(*tracer);
  if (last_write != nullptr) last_write->watch(dpu_);
  if (seat != nullptr) marker_.emplace(*seat, map, dpu_, phases_);
}

void ModelBackend::load(const Kernel& kernel) {
  const dpu::Machine& machine = dpu_.machine();
  if (dpu_.now() > 0) {
    phases_.wait_for_host("load", machine.cycles_in(machine.host.load_microseconds));
  }
  if (mutators_program_ != nullptr) activities_.add(*mutators_program_, dpu_.counters());
  mutators_program_ = is_in_overlay_ ? nullptr : &kernel.program;
  backtracer_.reset();
  dpu_.load(kernel.program);
  marks_.clear();
  if (!counts_.latencies && signals(kernel.program, gc::Event::RequestServed)) {
    counts_.latencies.emplace();
  }
}

dpu::Stop ModelBackend::launch() {
  watch_.start();
  if (last_write_ != nullptr) last_write_->sample();
  dpu::Stop stop = dpu_.launch(*this);
  if (last_write_ != nullptr) last_write_->sample();
  if (stop.reason == dpu::Stop::Reason::AllStopped) return stop;
  watch_.end_kernel(true);
  stop.message += stack_at_fault(dpu_, stop);
  return stop;
}

void ModelBackend::on_stop(const gc::Outcome& outcome) {
  const bool has_ended = outcome.errand == gc::StopReason::None && !is_in_overlay_;
  is_in_overlay_ = outcome.errand == gc::StopReason::Overlay;
  if (has_ended) watch_.end_kernel(false);
  const bool awaits_batch = outcome.errand == gc::StopReason::Batch;
  if (awaits_batch) config_.verify ? watch_.end_batch() : drop_records();
  if (!awaits_batch && !has_ended) return;
  backtracer_.reset();
  dpu_.rest();
}

BusyTime ModelBackend::busy_time() {
  phases_.update_cycles();
  const dpu::Cycles busy = dpu_.now() - idle_cycles_;
  dpu::Cycles collecting = busy;
  if (const auto found = phases_.totals().find("mutator"); found != phases_.totals().end()) {
    // In the step `settle`, the mutators have finished and a concurrent collector has not.
    for (const auto& [step, cycles] : found->second.cycles) {
      if (step != "settle") collecting -= cycles;
    }
  }
  return {busy, collecting, watch_.majors()};
}

void ModelBackend::wait_until(dpu::Cycles cycle) {
  idle_cycles_ += cycle - dpu_.now();
  phases_.wait_for_host("batch", cycle - dpu_.now());
}

void ModelBackend::on_mark(uint32_t tasklet, const dpu::Mark& mark) {
  if (last_write_ != nullptr) last_write_->sample();
  const KernelMark& decoded = marks_[mark];
  switch (decoded.kind) {
    case KernelMark::Kind::Step:
      has_stepped_[tasklet] = true;
      return phases_.enter_step(tasklet, decoded.name);
    case KernelMark::Kind::Phase: return phases_.enter_phase(tasklet, decoded.name);
    case KernelMark::Kind::Collection: return begin_collection(tasklet, decoded.name);
    case KernelMark::Kind::Event: return on_event(tasklet, decoded, mark);
    case KernelMark::Kind::Print: return print(tasklet, decoded);
    case KernelMark::Kind::Other: return;
  }
}

bool ModelBackend::needs_whole_state(const dpu::Mark& mark) const {
  if (last_write_ != nullptr) return true;
  const KernelMark& decoded = marks_[mark];
  switch (decoded.kind) {
    case KernelMark::Kind::Step:
    case KernelMark::Kind::Phase: return false;
    case KernelMark::Kind::Event:
      // With a variable for arrivals, `note_served` reads WRAM.
      return decoded.event != gc::Event::RequestTaken &&
             (decoded.event != gc::Event::RequestServed || map_.arrivals_address != 0);
    default: return true;
  }
}

void ModelBackend::on_event(uint32_t tasklet, const KernelMark& event, const dpu::Mark& mark) {
  const auto value = [&](size_t index) { return event.value(dpu_.tasklet(tasklet), index); };
  using enum gc::Event;
  switch (event.event) {
    case MutatorWaits: return phases_.begin_waiting();
    case WorldStopped: return stop_world(tasklet, value(0));
    case WorldResumes: {
      const bool has_worked = has_stepped_[tasklet] || collections_.has_transferred(tasklet);
      return phases_.resume_world(tasklet, watch_.resume_world(tasklet, has_worked));
    }
    case CollectionEnds: return end_collection(tasklet);
    case CondemnsHeap: return watch_.condemn(tasklet, Condemned::Heap);
    case CondemnsNewObjects: return watch_.condemn(tasklet, Condemned::NewObjects);
    case PromisesExact: return watch_.promise(tasklet, Promised::Exact);
    case PromisesCompact: return watch_.promise(tasklet, Promised::Compact);
    case PromisesReports: return watch_.promise(tasklet, Promised::Reports);
    case PromisesReportsSurvivors: return watch_.promise(tasklet, Promised::ReportsSurvivors);
    case CycleBegins:
      used_team_ = true;
      watch_.begin_cycle();
      return collections_.begin_cycle(tasklet);
    case CycleEnds: return watch_.end_cycle(tasklet);
    case TeamRuns: used_team_ = true; return;
    case OverlayWanted:
    case BatchEnds: return;
    case UnchargedBegins: return phases_.set_uncharged(tasklet);
    case UnchargedEnds: return phases_.set_uncharged(std::nullopt);
    case BlockCopyBegins: return watch_.begin_delivery(tasklet, false);
    case ObjectCopyBegins: return watch_.begin_delivery(tasklet, true);
    case CopyEnds: return watch_.end_delivery(tasklet);
    case RequestTaken:
      arrivals_[tasklet] =
          cycle_of(value(0)) - (value(1) | uint64_t{value(2)} << 32) * dpu_.machine().counter_step;
      return;
    case RequestServed: return note_served(tasklet);
    case ReferenceUsed: return check_reference(tasklet, value(0), mark);
  }
}

void ModelBackend::stop_world(uint32_t tasklet, uint32_t failed_bytes) {
  const std::optional<dpu::Cycles> wait = phases_.stop_world(tasklet);
  if (wait) counts_.times_to_safepoint.push_back(*wait);
  if (wait && *wait >= longest_wait_) {
    longest_wait_ = *wait + 1;
    if (!backtracer_) backtracer_.emplace(dpu_);
    counts_.last_function = workload_function(backtracer_->backtrace(tasklet));
  }
  collections_.stop_world(tasklet, wait.value_or(0));
  has_stepped_[tasklet] = false;
  last_check_ = dpu_.now();
  watch_.stop_world(tasklet, failed_bytes);
  if (config_.verify && failed_bytes != 0) check_progress(failed_bytes);
}

void ModelBackend::check_progress(uint32_t failed_bytes) {
  constexpr uint32_t kMostFutilePauses = 100;
  const uint64_t allocated = records_.allocated_bytes();
  futile_pauses_ =
      std::exchange(allocated_at_pause_, allocated) == allocated ? futile_pauses_ + 1 : 0;
  if (futile_pauses_ < kMostFutilePauses) return;
  throw HeapError(
      fmt::format("has_room({}) has been true after {} pauses in a row, but nothing was allocated",
                  failed_bytes, futile_pauses_));
}

void ModelBackend::begin_collection(uint32_t tasklet, const std::string& kind) {
  if (!watch_.is_stopped(tasklet)) {
    is_in_own_pause_[tasklet] = has_collected_in_hook_ = true;
    phases_.begin_own_pause(tasklet);
    collections_.begin_own(tasklet);
    last_check_ = dpu_.now();
  }
  phases_.enter_phase(tasklet, kind);
  watch_.begin_collection(tasklet, kind == "major");
}

void ModelBackend::end_collection(uint32_t tasklet) {
  phases_.enter_step(tasklet, "finish");
  watch_.end_collection(tasklet);
  if (std::exchange(is_in_own_pause_[tasklet], false)) phases_.end_own_pause(tasklet);
}

void ModelBackend::check_reference(uint32_t tasklet, gc::Ref ref, const dpu::Mark& mark) try {
  watch_.check_reference(tasklet, ref);
} catch (const HeapError& error) {
  throw HeapError(error.what() + stack_at_mark(dpu_, tasklet, mark));
}

void ModelBackend::print(uint32_t tasklet, const KernelMark& mark) {
  const std::optional<std::string> text = printer_.take(tasklet, dpu_.tasklet(tasklet), mark);
  if (!text) return;
  const std::string line =
      fmt::format("[cycle {}, tasklet {}] {}", with_commas(dpu_.now()), tasklet, *text);
  probes_.on_print ? probes_.on_print(line) : fmt::print(stderr, "{}\n", line);
}

dpu::Cycles ModelBackend::cycle_of(uint32_t reading) const {
  const uint64_t steps = dpu_.now() / dpu_.machine().counter_step;
  return (steps - static_cast<uint32_t>(steps - reading)) * dpu_.machine().counter_step;
}

void ModelBackend::note_served(uint32_t tasklet) {
  std::optional<dpu::Cycles> arrival = std::exchange(arrivals_[tasklet], std::nullopt);
  // A workload of the first release leaves the counter's reading at the arrival in a variable.
  if (!arrival && map_.arrivals_address != 0) {
    arrival = cycle_of(dpu_.wram().word(map_.arrivals_address + 4 * tasklet));
  }
  if (arrival && counts_.latencies) counts_.latencies->push_back(dpu_.now() - *arrival);
}

RecordsByTasklet ModelBackend::take_records(uint32_t heap) {
  RecordsByTasklet records;
  for (uint32_t tasklet = 0; tasklet < config_.tasklets(); ++tasklet) {
    if (map_.heap_of(tasklet) == heap) records[tasklet] = records_.take(tasklet);
  }
  return records;
}

void ModelBackend::drop_records() {
  for (uint32_t heap = 0; heap < map_.heaps; ++heap) take_records(heap);
}

void ModelBackend::on_progress() {
  if (last_write_ != nullptr) last_write_->sample();
  config_.verify ? watch_.read_records() : drop_records();
  if (probes_.on_progress) {
    probes_.on_progress(dpu_.machine().seconds(dpu_.now()), watch_.collections());
  }
}

std::optional<dpu::Cycles> ModelBackend::alarm() const {
  return marker_ ? std::optional(marker_->alarm()) : std::nullopt;
}

void ModelBackend::on_alarm() {
  if (marker_) marker_->on_alarm();
}

LastWrite::Target ModelBackend::target_for(const BadWord& word) const {
  return {word.address, word.address < map_.mram_base,
          word.predates_collection ? last_check_ : dpu_.now()};
}

ActivityCosts ModelBackend::split_mutator_phase() {
  if (mutators_program_ != nullptr) activities_.add(*mutators_program_, dpu_.counters());
  ActivityCost phase;
  if (const auto found = phases_.totals().find("mutator"); found != phases_.totals().end()) {
    for (const auto& [step, cycles] : found->second.cycles) phase.cycles += cycles;
    for (const auto& [cause, counts] : found->second.dma) phase.dma += counts;
  }
  const bool is_one = config_.mutators == 1 || config_.workload.replays();
  const dpu::Cycles interval =
      std::max<dpu::Cycles>(dpu_.machine().pipeline.revolver_cycles, is_one ? 1 : config_.mutators);
  return activities_.split(phase, interval, is_one);
}

void ModelBackend::measure(Result& result) {
  phases_.finish();
  drop_records();
  result.cycles = dpu_.now();
  result.seconds = dpu_.machine().seconds(dpu_.now());
  result.phases = phases_.totals();
  const HeapCounts& heap = result.heap.emplace(watch_.counts());
  PipelineCounts& pipeline = result.pipeline.emplace(PipelineCounts::of(dpu_));
  const auto take_event = [&](const char* name) -> uint64_t {
    const auto entry = pipeline.events.extract(name);
    return entry ? entry.mapped() : 0;
  };

  counts_.pauses = phases_.pauses().all();
  counts_.utilisation =
      utilisation_curve(phases_.pauses().by_mutator(), dpu_.machine(), phases_.clock());
  counts_.tasklets_used = std::max(used_team_ ? config_.workers : watch_.heaps_collected(),
                                   watch_.has_private_collections() ? config_.mutators : 0);
  // A collection inside a hook would pass for that hook's own cost.
  if (!has_collected_in_hook_) counts_.activities = split_mutator_phase();
  counts_.allocated = take_event("allocated");
  counts_.allocated_bytes = records_.allocated_bytes();
  counts_.reference_stores = take_event("reference_stores");
  result.mutators = std::move(counts_);
  if (heap.has_marking) result.sections["marking"]["fallbacks"] = take_event("fallbacks");
  if (marker_) marker_->add_keys(result.sections["marking"]);
}

}  // namespace pimgc
