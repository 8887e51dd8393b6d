#include "tests/helpers/assembly.hpp"
#include "tests/helpers/test.hpp"

namespace pimgc::test {

using Reason = dpu::Stop::Reason;

TEST_CASE("a fault names its cause, tasklet, function and instruction") {
  const auto [code, cause] = GENERATE(table<std::string, std::string>({
      {"lw r0, zero, 2", "misaligned WRAM access of 4 bytes at 0x2"},
      {"sb zero, 65536, r0", "out-of-range WRAM access"},
      {"ld d0, zero, -8", "out-of-range WRAM access"},
      {"ldma id4, r0, 0", "misaligned DMA"},
      {"move r0, 4; sdma zero, r0, 0", "misaligned DMA between WRAM 0x0 and MRAM 0x4"},
      {"move r0, 0x3fffff8; ldma zero, r0, 1", "out-of-range MRAM access"},
      {"jump 0x999", "control reached 0x999"},
      {"nop", "outside the program"},
      {"acquire zero, -129, nz, .", "does not exist"},
      {"acquire zero, 256, nz, .", "lock bit 256 does not exist"},
      {"boot zero, 24", "tasklet 24 does not exist"},
      {"fault 2", "division by zero"},
      {".inst 0xffffffffffff", "illegal instruction"},
  }));
  const AssemblyRun run("jnz id, work; boot zero, 1; stop; work: " + code);
  CHECK(run.stop.reason == Reason::Fault);
  CHECK_THAT(run.stop.message, has(cause) && has("tasklet 1 in work+"));
}

TEST_CASE("tasklets that can only repeat themselves are a deadlock") {
  const std::string code =
      GENERATE("acquire zero, 200, nz, .; stop", ".Lpoll: lw r0, zero, 8; jz r0, .Lpoll; stop",
               ".Lpoll: acquire zero, 7, nz, .; lw r0, zero, 8; release zero, 7, nz, .+1; jz r0, "
               ".Lpoll; stop");
  const AssemblyRun run("start:" + boot(13) + code);
  CHECK(run.stop.reason == Reason::Deadlock);
  CHECK_THAT(run.stop.message, has("tasklet 12 runs in start+"));
}

TEST_CASE("a long wait that ends is no deadlock") {
  const std::string progress =
      GENERATE("move r0, 1000000; add r0, r0, -1, nz, .",
               "move r1, 700000; .Lwait: time r0; jltu r0, r1, .Lwait",
               "move r1, 200000; .Lwait: lw r0, zero, 16; add r0, r0, 1; sw zero, 16, r0;"
               "sub r0, r0, r1, z; jz r0, .Lwait");
  const AssemblyRun run(boot(2) + "jz id, poll;" + progress +
                        "; sw zero, 8, 1; stop; poll: lw r0, zero, 8; jz r0, poll; stop");
  CHECK(run.stop.reason == Reason::AllStopped);
  CHECK(run.dpu.now() > 10'000'000);
}

TEST_CASE("a program that never ends stops at machine.max_cycles") {
  toolchain::AssemblyOptions options;
  options.machine.max_cycles = 100'000;
  const AssemblyRun run("count: add r0, r0, 1, true, count", options);
  CHECK(run.stop.reason == Reason::Fault);
  CHECK_THAT(run.stop.message, has("machine.max_cycles") && has("tasklet 0 runs in count"));
}

TEST_CASE("a program that does not fit is refused with what takes the room") {
  CHECK_THAT(input_error([] { AssemblyRun("stop; .comm table, 70000"); }),
             has("does not fit WRAM") && has("70,000  table"));
  toolchain::AssemblyOptions options;
  options.machine.iram_instructions = 2;
  CHECK_THAT(input_error([&] { AssemblyRun("f: nop; nop; stop; .size f, .-f", options); }),
             has("needs 3 instructions of 2") && has("3  f"));
}

TEST_CASE("loading a program keeps the memory outside its segments") {
  AssemblyRun run("sw zero, 8, 5; sw zero, 64, 6; stop");
  run.dpu.load(toolchain::assemble("stop; .comm cleared, 8"));
  CHECK(run.word(8) == 0);
  CHECK(run.word(64) == 6);
}

}  // namespace pimgc::test
