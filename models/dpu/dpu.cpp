#include "models/dpu/dpu.hpp"

#include <algorithm>
#include <utility>

#include "models/dpu/core.hpp"
#include "models/dpu/deadlock.hpp"
#include "models/dpu/fast/engine.hpp"
#include "models/dpu/parameters.hpp"
#include "models/dpu/reference_engine.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pimgc::dpu {
namespace {

// The search for a deadlock grows with the run, so that it finds long loops and costs little.
constexpr Cycles kCyclesBetweenChecks = Cycles{1} << 23;
constexpr uint64_t kShortSearch = 1 << 11;
constexpr Cycles kTraceMargin = 1 << 22;

uint64_t search_length(uint64_t check) { return kShortSearch * (check & -check); }

}  // namespace

Dpu::Dpu(const Machine& machine) {
  check_consistent(machine);
  core_ = std::make_unique<Core>(machine);
}

Dpu::~Dpu() = default;

void Dpu::load(Program program) {
  unpack_counters();
  std::map<std::string, uint64_t> so_far = events();
  core_->load(std::move(program));
  events_of_earlier_programs_ = std::move(so_far);
  for (Tracer* tracer : tracers_) tracer->on_load(core_->program());
}

Stop Dpu::launch(Observer& observer) {
  if (program().code.empty()) throw InputError("the program has no instructions");
  unpack_counters();
  core_->start();
  try {
    return run(observer);
  } catch (const Fault& fault) {
    return {Stop::Reason::Fault,
            fmt::format("{}\n  tasklet {} in {}", fault.what(), fault.tasklet, describe(fault.pc)),
            fault.tasklet, fault.pc};
  }
}

Stop Dpu::launch() {
  struct Nobody : Observer {
    bool needs_whole_state(const Mark& /*mark*/) const override { return false; }
    bool needs_executed_counts() const override { return false; }
  } nobody;
  return launch(nobody);
}

Stop Dpu::run(Observer& observer) {
  const Cycles limit = machine().max_cycles;
  const auto engine =
      machine().engine == Engine::Fast ? std::make_unique<fast::Engine>(*core_) : nullptr;
  for (uint64_t check = 1;; ++check) {
    const Cycles deadline = std::min(now() + kCyclesBetweenChecks, limit);
    while (!core_->queue.empty() && now() < deadline) {
      const Cycles alarm = observer.alarm().value_or(deadline);
      alarm <= now() ? observer.on_alarm()
                     : advance(engine.get(), observer, std::min(alarm, deadline));
    }
    if (!observer.alarm() &&
        repeats_for_ever(*core_, [&] { return step(observer); }, search_length(check))) {
      return {Stop::Reason::Deadlock, "no tasklet can make progress" + describe_tasklets()};
    }
    if (core_->queue.empty()) return {};
    if (now() >= limit) {
      return {Stop::Reason::Fault, fmt::format("still running after machine.max_cycles ({}){}",
                                               with_commas(limit), describe_tasklets())};
    }
    observer.on_progress();
  }
}

void Dpu::advance(fast::Engine* engine, Observer& observer, Cycles deadline) {
  while (!core_->queue.empty() && now() < deadline) {
    Cycles untraced_until = deadline;
    for (const Tracer* tracer : tracers_) {
      const Window& window = tracer->window();
      // An engine overshoots its deadline by one instruction, which may have waited long.
      const Cycles margin = std::min(window.start, kTraceMargin);
      if (now() < window.end) untraced_until = std::min(untraced_until, window.start - margin);
    }
    if (untraced_until <= now()) {
      step(observer);
    } else if (engine != nullptr) {
      engine->run(observer, untraced_until);
    } else {
      run_reference(*core_, observer, untraced_until);
    }
  }
}

isa::Op Dpu::step(Observer& observer) {
  const Issue issue = traced_step(*core_, observer);
  for (Tracer* tracer : tracers_) {
    if (tracer->window().contains(issue.start)) tracer->on_issue(issue);
  }
  return issue.instruction.op;
}

void Dpu::rest() {
  if (packed_waits_) return;
  const std::vector<SiteWaits> waits = std::exchange(core_->counters.waits, {});
  auto& packed = packed_waits_.emplace();
  for (Site site = 0; site < waits.size(); ++site) {
    if (waits[site] != SiteWaits()) packed.emplace_back(site, waits[site]);
  }
}

void Dpu::unpack_counters() const {
  if (!packed_waits_) return;
  core_->counters.waits.resize(core_->counters.executed.size());
  for (const auto& [site, waits] : *packed_waits_) core_->counters.waits[site] = waits;
  packed_waits_.reset();
}

const Counters& Dpu::counters() const {
  unpack_counters();
  return core_->counters;
}

const std::vector<DmaCounts>& Dpu::dma_counts(uint32_t tasklet) const {
  return core_->counters.dma[tasklet];
}

void Dpu::wait_for_host(Cycles cycles) {
  core_->now += cycles;
  core_->counters.slots.host += cycles;
  core_->dma_wait_until += cycles;
  for (uint32_t i = 0; i < core_->queue.size(); ++i) core_->queue[i].ready_at += cycles;
}

Cycles Dpu::occupy_dma_engine(Direction direction, uint32_t mram_address, uint32_t bytes) {
  return core_->dma.request(now(), direction, mram_address, bytes);
}

const Machine& Dpu::machine() const { return core_->machine; }
const Program& Dpu::program() const { return core_->program(); }
Memory& Dpu::wram() { return core_->wram; }
Memory& Dpu::mram() { return core_->mram; }
const Memory& Dpu::wram() const { return core_->wram; }
const Memory& Dpu::mram() const { return core_->mram; }
Cycles Dpu::now() const { return core_->now; }
const std::vector<std::string>& Dpu::dma_causes() const { return core_->iram.dma_causes(); }
const std::vector<std::string>& Dpu::record_names() const { return core_->iram.record_names(); }
const Tasklet& Dpu::tasklet(uint32_t id) const { return core_->tasklets.at(id); }
std::string Dpu::describe(uint32_t pc) const { return core_->iram.describe(pc); }
std::string Dpu::describe_tasklets() const { return dpu::describe_tasklets(*core_); }

void Dpu::keep_records() { core_->keeps_records = true; }

std::vector<Record> Dpu::take_records(uint32_t tasklet) {
  // The log keeps its capacity, since it will soon be as long again.
  std::vector<Record>& log = core_->records.at(tasklet);
  std::vector<Record> taken = log;
  log.clear();
  return taken;
}

Site Dpu::site_at(uint32_t pc) const {
  return pc < core_->iram.size() ? core_->iram[pc].site : program().sites();
}

std::optional<isa::Word> Dpu::word_at(uint32_t pc) const {
  if (pc >= core_->iram.size() || core_->iram[pc].word == LoadedInstruction::kNoWord) return {};
  return core_->iram[pc].word;
}

std::map<std::string, uint64_t> Dpu::events() const {
  std::map<std::string, uint64_t> events = events_of_earlier_programs_;
  for (const auto& [site, mark] : program().marks_by_site()) {
    if (mark->kind == "count") events[mark->name] += counters().executed[site];
  }
  return events;
}

}  // namespace pimgc::dpu
