#include "sim/backend/model_backend.hpp"

#include <utility>

namespace pimgc {

ModelBackend::ModelBackend(const Config& config, const HeapMap& map, const Probes& probes,
                           service::Seat* seat)
    : config_(config),
      map_(map),
      probes_(probes),
      dpu_(config.machine),
      phases_(dpu_, config, probes),
      watch_(map, dpu_.wram(), dpu_.mram(), config.verify) {
  for (dpu::Tracer* tracer : probes.tracers) dpu_.attach(*tracer);
  if (seat != nullptr) marker_.emplace(*seat, map, dpu_, phases_);
}

void ModelBackend::load(const Kernel& kernel) {
  const dpu::Machine& machine = dpu_.machine();
  if (dpu_.now() > 0) {
    phases_.wait_for_host("load", machine.cycles_in(machine.host.load_microseconds));
  }
  dpu_.load(kernel.program);
}

void ModelBackend::on_mark(uint32_t tasklet, const dpu::Mark& mark) {
  if (mark.kind == "step") {
    phases_.enter_step(tasklet, mark.name);
  } else if (mark.kind == "phase") {
    phases_.enter_phase(tasklet, mark.name);
  } else if (mark.kind == "collection") {
    phases_.enter_phase(tasklet, mark.name);
    note_start(tasklet);
    watch_.begin_collection(tasklet, mark.name == "major");
  } else {
    on_moment(tasklet, mark.name);
  }
}

void ModelBackend::on_moment(uint32_t tasklet, std::string_view moment) {
  if (moment == "aside" || moment == "back") {
    phases_.set_aside(moment == "aside" ? std::optional(tasklet) : std::nullopt);
  } else if (moment == "collected") {
    phases_.enter_step(tasklet, "finish");
    note_end(tasklet, watch_.end_collection(tasklet));
  } else if (moment == "cycle_begins") {
    note_start(tasklet);
    watch_.begin_cycle();
  } else if (moment == "cycle_ends") {
    note_end(tasklet, watch_.end_cycle());
  } else if (moment == "delivering") {
    watch_.begin_delivery(tasklet);
  } else if (moment == "delivered") {
    watch_.end_delivery(tasklet);
  } else if (moment == "served") {
    note_served(tasklet);
  }
  used_team_ |= moment == "team" || moment == "cycle_begins";
}

void ModelBackend::on_progress() {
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

void ModelBackend::note_start(uint32_t tasklet) {
  if (!probes_.on_collection) return;
  starts_[map_.heap_of(tasklet)] = {
      .start = dpu_.now(), .cycles = phases_.clock(), .dma = dma_in_heap_of(tasklet)};
}

void ModelBackend::note_end(uint32_t tasklet, CollectionRecord record) const {
  if (!probes_.on_collection) return;
  const CollectionRecord& start = starts_[map_.heap_of(tasklet)];
  record.start = start.start;
  record.cycles = phases_.clock() - start.cycles;
  record.dma = dma_in_heap_of(tasklet) - start.dma;
  probes_.on_collection(record);
}

void ModelBackend::note_served(uint32_t tasklet) {
  const uint64_t step = dpu_.machine().counter_step;
  const auto arrival = dpu_.wram().read_as<uint32_t>(map_.arrivals_address + 4 * tasklet);
  const auto steps = static_cast<uint32_t>(dpu_.now() / step - arrival);
  latencies_.push_back(steps * step + dpu_.now() % step);
}

dpu::DmaCounts ModelBackend::dma_in_heap_of(uint32_t tasklet) const {
  dpu::DmaCounts total;
  for (uint32_t other = 0; other < dpu::kMaxTasklets; ++other) {
    if (map_.heap_of(other) != map_.heap_of(tasklet)) continue;
    for (const dpu::DmaCounts& of_cause : dpu_.counters().dma[other]) total += of_cause;
  }
  return total - phases_.dma_aside();
}

Measured ModelBackend::measure(const Ending& ending, const Json& config, std::string_view elf) {
  phases_.finish();
  Json result = program_result(dpu_, ending, config, elf);
  add_phases(result, phases_.totals());
  result["pauses"] = describe_pauses(phases_.pauses());
  result["mmu"] = describe_utilisation(phases_.pauses(), dpu_.machine(), phases_.clock());
  if (map_.arrivals_address != 0) result["latency"] = describe_latencies(latencies_);
  result["tasklets_used"] = used_team_ ? config_.workers : watch_.heaps_collected();
  const auto take_event = [&](const char* name) {
    const uint64_t count = result["events"].value(name, uint64_t{0});
    result["events"].erase(name);
    return count;
  };
  const uint64_t allocated = take_event("allocated");
  const uint64_t fallbacks = take_event("fallbacks");
  result["objects"]["allocated"] = allocated;
  watch_.add_keys(result);
  if (result.contains("marking")) result["marking"]["fallbacks"] = fallbacks;
  if (marker_) marker_->add_keys(result["marking"]);
  return {std::move(result), phases_.pauses(), std::move(latencies_)};
}

}  // namespace pimgc
