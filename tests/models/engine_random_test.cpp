// Both engines run the same random programs on random machines, and must agree on everything.
#include <fmt/format.h>

#include <optional>

#include "models/dpu/fast/engine.hpp"
#include "models/dpu/reference_engine.hpp"
#include "tests/helpers/assembly.hpp"
#include "tests/helpers/random_assembly.hpp"
#include "tests/helpers/test.hpp"
#include "toolchain/assembler/assembler.hpp"

namespace pimgc::test {
namespace {

std::string describe(const dpu::SlotCycles& slots) {
  return fmt::format("({} issue, {} spin, {} replay, {} and {} idle)", slots.issue, slots.spin,
                     slots.replay, slots.idle_dma, slots.idle_revolver);
}

struct State {
  explicit State(const dpu::Core& core)
      : now(core.now),
        counters(core.counters),
        tasklets(core.tasklets),
        locks(core.locks),
        records(core.records),
        wram(core.wram.read(0, core.wram.size())),
        mram(core.mram.read(0, core.mram.size())) {
    for (uint32_t position = 0; position < core.queue.size(); ++position) {
      queue.push_back(core.queue[position].id());
    }
  }

  /// Empty if there is none.
  std::string first_difference(const State& other) const {
    if (now != other.now) return fmt::format("cycle {} or {}", now, other.now);
    if (counters.slots != other.counters.slots) {
      return fmt::format("slots {} or {}", describe(counters.slots),
                         describe(other.counters.slots));
    }
    if (counters != other.counters) return "counters";
    if (tasklets != other.tasklets) return "tasklets";
    if (queue != other.queue) return "queue";
    if (locks != other.locks) return "locks";
    if (records != other.records) return "records";
    if (wram != other.wram) return "WRAM";
    return mram != other.mram ? "MRAM" : "";
  }

  dpu::Cycles now;
  dpu::Counters counters;
  std::array<dpu::Tasklet, dpu::kMaxTasklets> tasklets;
  std::vector<uint32_t> queue;
  dpu::Locks locks;
  std::array<std::vector<dpu::Record>, dpu::kMaxTasklets> records;
  std::string wram;
  std::string mram;
};

/// A core that records its state at each mark, and at the end of each run.
struct RecordedCore : dpu::Observer {
  RecordedCore(const dpu::Machine& machine, const dpu::Program& program) : core(machine) {
    core.load(program);
  }

  bool needs_whole_state(const dpu::Mark& mark) const override { return mark.kind != "glance"; }

  void on_mark(uint32_t tasklet, const dpu::Mark& mark) override {
    events += fmt::format("tasklet {} passes {} at {} with {}, after {} reads; ", tasklet, mark.pc,
                          core.now, fmt::join(core.tasklets.at(tasklet).registers, " "),
                          core.counters.dma[0].back().reads);
    if (!needs_whole_state(mark)) return;
    states.emplace_back(core);
    core.records = {};
  }

  /// False after a fault.
  bool record(const std::function<void()>& run) {
    events.clear();
    states.clear();
    bool survived = true;
    try {
      run();
    } catch (const dpu::Fault& fault) {
      events += fmt::format("tasklet {} at {}: {}", fault.tasklet, fault.pc, fault.what());
      survived = false;
    }
    states.emplace_back(core);
    return survived;
  }

  dpu::Core core;
  std::string events;
  std::vector<State> states;
};

/// Gives the number of instructions that each engine ran.
uint64_t compare_engines(const dpu::Machine& machine, const dpu::Program& program, Dice& dice) {
  RecordedCore reference(machine, program);
  RecordedCore fast(machine, program);
  RecordedCore neighbour(machine, program);
  reference.core.keeps_records = fast.core.keeps_records = !dice.one_in(4);
  neighbour.core.keeps_records = fast.core.keeps_records;
  const uint32_t hot_runs = dice.pick({0, 1, 1, 8});
  std::optional<dpu::fast::Engine> engine(std::in_place, fast.core, hot_runs);
  bool is_running = false;
  for (int slice = 0; slice < 12; ++slice) {
    if (dice.one_in(4)) {
      // Another core borrows the translated code, and leaves other overlays in it.
      engine.reset();
      neighbour.core.start();
      const dpu::Cycles end = neighbour.core.now + dice.below(5000);
      neighbour.record([&] { dpu::fast::Engine(neighbour.core, hot_runs).run(neighbour, end); });
      engine.emplace(fast.core, hot_runs);
    }
    if (!is_running) {
      reference.core.start();
      fast.core.start();
    }
    const dpu::Cycles deadline = reference.core.now + dice.below(dice.pick({20, 1000, 20'000}));
    is_running = reference.record([&] { run_reference(reference.core, reference, deadline); }) &&
                 !reference.core.queue.empty();
    fast.record([&] { engine->run(fast, deadline); });

    REQUIRE(fast.events == reference.events);
    for (size_t i = 0; i < reference.states.size(); ++i) {
      const std::string difference = fast.states[i].first_difference(reference.states[i]);
      if (!difference.empty()) FAIL("by cycle " << reference.states[i].now << ": " << difference);
    }
  }
  return reference.core.counters.slots.instructions();
}

/// For a program that ends, in one run of each engine. All that can be is host code at once.
State state_after_both_engines(const dpu::Machine& machine, const dpu::Program& program) {
  constexpr dpu::Cycles kDeadline = 100'000'000;
  RecordedCore reference(machine, program);
  RecordedCore fast(machine, program);
  reference.core.start();
  fast.core.start();
  REQUIRE(reference.record([&] { run_reference(reference.core, reference, kDeadline); }));
  REQUIRE(fast.record([&] { dpu::fast::Engine(fast.core, 1).run(fast, kDeadline); }));
  CHECK(reference.core.queue.empty());
  CHECK(fast.states.back().first_difference(reference.states.back()).empty());
  return fast.states.back();
}

void compare_on_seeds(uint64_t first, uint64_t end) {
  uint64_t long_runs = 0;
  for (uint64_t seed = first; seed < end; ++seed) {
    Dice dice(seed);
    const dpu::Machine machine = random_machine(dice);
    const std::string source = random_assembly(dice);
    INFO("seed " << seed << ":\n" << source);
    dpu::Program program = toolchain::assemble(source, {.machine = machine});
    add_random_overlays(program, dice);
    if (compare_engines(machine, program, dice) > 5000) ++long_runs;
  }
  // Programs that all faulted early would agree, and show nothing.
  CHECK(long_runs > (end - first) / 2);
}

}  // namespace

TEST_CASE("the engines agree on the order of tasklets whose DMAs end in the same cycle") {
  dpu::Machine machine{.wram_bytes = 8192, .mram_bytes = 4096};
  machine.counter_step = 1;
  machine.dma.write_setup_cycles = 6;  // With its 8 bytes, a write ends with the read before it.
  machine.dma.read_tail_cycles = 10 + machine.dma.write_tail_cycles;
  Dice dice(1);
  compare_engines(machine, toolchain::assemble(R"(
      jnz id, writer
      boot id, 1
      ldma r1, r1, 0
      time r0
      stop
    writer:
      sdma id8, r1, 0
      time r0
      stop)"),
                  dice);
}

TEST_CASE("the engines agree on a run that outlasts the laps that a stamp can hold") {
  dpu::Machine machine{.wram_bytes = 8192, .mram_bytes = 4096};
  machine.pipeline.revolver_cycles = GENERATE(1, 3);
  const dpu::Program program = toolchain::assemble(boot(3) + R"(
      jeq id, 2, wait
      move r0, 60000
    again:
      acquire zero, 200, nz, .
      lw r1, zero, 256; add r1, r1, r0; sw zero, 256, r1
      release zero, 200, nz, .+1
      lw r2, zero, 260; add r2, id, r2; sw zero, 260, r2
      move r3, 30; add r3, r3, -1, nz, .
      and r4, r0, 0x3f8; jneq r4, r0, .+2; sdma id8, r4, 0
      add r0, r0, -1, nz, again
      sw zero, 264, 1
      stop
    wait:
      lw r0, zero, 264; jz r0, wait
      time r0
      stop)");
  CHECK(state_after_both_engines(machine, program).now > 3 * dpu::fast::Stamp::kLastLap);
}

TEST_CASE("the engines agree where a write that was undone has left its stamp on a word") {
  // Each `time` starts a sprint. The first loop lets sprints grow long.
  const dpu::Program program = toolchain::assemble(boot(4) + R"(
      move r0, 3000; add r0, r0, -1, nz, .
      time r0
      jeq id, 1, rewinder; jeq id, 2, early_reader; jeq id, 3, late_reader
      move r0, 30; add r0, r0, -1, nz, .
      lw r1, zero, 256; jnz r1, rewound
      move r0, 400; add r0, r0, -1, nz, .
      sw zero, 260, 1
      stop
    rewound:
      lw r1, zero, 260
      move r0, 100; add r0, r0, -1, nz, .
      time r0; sw zero, 260, 7
      stop
    rewinder:
      sw zero, 256, 1
      stop
    early_reader:
      move r0, 60; add r0, r0, -1, nz, .
      time r0
      move r0, 200; add r0, r0, -1, nz, .
      lw r1, zero, 260
      stop
    late_reader:
      move r0, 90; add r0, r0, -1, nz, .
      time r0; lw r1, zero, 260
      stop true, late_reader)");
  const State state = state_after_both_engines({.wram_bytes = 8192, .mram_bytes = 4096}, program);
  CHECK(state.tasklets[2].registers[1] == 7);
}

TEST_CASE("the engines agree on pipelines at and past the limits of the scheduler") {
  dpu::Machine machine{.wram_bytes = 8192, .mram_bytes = 4096};
  machine.pipeline = GENERATE(dpu::PipelineTiming{.revolver_cycles = 33},
                              dpu::PipelineTiming{.replay_threshold = 1, .replay_cycles = 128},
                              dpu::PipelineTiming{.replay_threshold = 1, .replay_cycles = 1000});
  Dice dice(2);
  CHECK(compare_engines(machine, toolchain::assemble(boot(4) + R"(
    again:
      lw r1, zero, 256; add r1, id, r1; sw zero, 256, r1; jump again)"),
                        dice) > 0);
}

TEST_CASE("the engines agree on random programs at every mark, deadline and fault") {
  compare_on_seeds(0, 600);
}

TEST_CASE("the engines agree on many more random programs", "[.soak]") {
  compare_on_seeds(600, 30'000);
}

}  // namespace pimgc::test
