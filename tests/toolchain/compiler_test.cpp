#include "toolchain/compiler.hpp"

#include <cstdlib>

#include "models/dpu/dpu.hpp"
#include "models/dpu/elf.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "tests/helpers/random_program.hpp"
#include "tests/helpers/test.hpp"
#include "toolchain/kernel_cache.hpp"

namespace pimgc::test {
namespace {

namespace fs = std::filesystem;

const std::string kFrame = "-I" + source_path("tests/toolchain/programs").string();

struct CompiledRun {
  CompiledRun(const fs::path& source, const toolchain::CompileOptions& options) {
    dpu.load(dpu::elf::read(toolchain::compile(source, options).elf, source));
    stop = dpu.launch();
  }

  uint32_t word(const std::string& symbol, uint32_t index = 0) const {
    return dpu.wram().read_as<uint32_t>(dpu.program().symbol(symbol).address + 4 * index);
  }

  std::string answers() const {
    std::string lines = stop.message;
    for (uint32_t i = 0; i < word("answer_count"); ++i) {
      lines += std::to_string(word("answers", i)) + '\n';
    }
    return lines;
  }

  dpu::Dpu dpu{{}};
  dpu::Stop stop;
};

std::string host_answers(const fs::path& source) {
  const TemporaryFolder folder;
  const ProcessResult built =
      run_process({PIMGC_HOST_COMPILER, "-std=c++20", "-w", kFrame, source, "-o", folder / "host"});
  REQUIRE(built.errors.empty());
  const ProcessResult ran = run_process({folder / "host"});
  REQUIRE(ran.output.size() > 10);
  return ran.output;
}

CompiledRun run_c(const std::string& text, const toolchain::CompileOptions& options = {}) {
  const TemporaryFolder folder;
  write_file(folder / "program.c", text);
  return {folder / "program.c", options};
}

}  // namespace

TEST_CASE("hand-written programs give the same answers on the host and on the model") {
  const std::string name = GENERATE("arithmetic", "control", "memory");
  const fs::path source = source_path("tests/toolchain/programs/" + name + ".cpp");
  const std::string expected = host_answers(source);
  for (const std::string level : {"-O0", "-Os", "-O2"}) {
    INFO(name << ' ' << level);
    CHECK(CompiledRun(source, {{level}}).answers() == expected);
  }
  const CompiledRun plain(source, {.lowering = {.peepholes = false}});
  CHECK(plain.answers() == expected);
  CHECK(CompiledRun(source, {}).dpu.program().code.size() < plain.dpu.program().code.size());
}

TEST_CASE("generated programs give the same answers on the host and on the model") {
  for (unsigned seed = 1; seed <= seed_count(16); ++seed) {
    const TemporaryFolder folder;
    write_file(folder / "random.cpp", random_program(seed));
    INFO("seed " << seed);
    CHECK(CompiledRun(folder / "random.cpp", {{kFrame, seed % 2 == 0 ? "-Os" : "-O1"}}).answers() ==
          host_answers(folder / "random.cpp"));
  }
}

TEST_CASE("every tasklet runs main on its own stack, and inline assembly passes through") {
  const CompiledRun run = run_c(R"(
      unsigned seen[24];
      int main(void) {
        volatile unsigned me;
        __asm__("move %0, id" : "=r"(me));
        for (volatile int i = 0; i < 50; ++i) {}
        seen[me] = me + 100;
      })",
                                {.lowering = {.tasklets = 24}});
  for (uint32_t id = 0; id < 24; ++id) CHECK(run.word("seen", id) == id + 100);
}

TEST_CASE("helpers have stacks of their own size, each checked against its own end") {
  const auto run_with = [](uint32_t helper_bytes) {
    return run_c(R"(
        volatile int n; int main(void) { volatile char frame[300]; frame[n] = 1; })",
                 {.lowering = {.tasklets = 3,
                               .stack_bytes = 1024,
                               .helpers = 1,
                               .helper_stack_bytes = helper_bytes}});
  };
  const CompiledRun roomy = run_with(384);
  CHECK(roomy.stop.message.empty());
  CHECK(roomy.dpu.program().symbol("__stacks").size == 2 * 1024 + 384);
  CHECK_THAT(run_with(256).stop.message, has("this tasklet has 256 bytes") && has("tasklet 2"));
}

TEST_CASE("a mark is passed only on its own path") {
  const CompiledRun run = run_c(R"(
      volatile int sink;
      int main(void) {
        for (int i = 0; i < 10; ++i) {
          sink = i;
          if (sink > 6) __asm__ volatile(".mark count, large");
          sink = 0;
        }
      })");
  CHECK(run.dpu.events().at("large") == 3);
}

TEST_CASE("a stack overflow and a division by zero fault in the function that made them") {
  CHECK_THAT(run_c("volatile int n; int deep(void) { volatile int pad[9] = {n}; return deep() + "
                   "pad[n]; } int main(void) { return deep(); }")
                 .stop.message,
             has("stack overflow") && has("tasklet 0 in deep"));
  CHECK_THAT(run_c("volatile int n; int main(void) { return 7000 / n; }").stop.message,
             has("division by zero") && has("tasklet 0 in main"));
  CHECK_THAT(run_c("volatile long long n; int main(void) { return 7000 % n; }").stop.message,
             has("division by zero") && has("tasklet 0 in main"));
}

TEST_CASE("what cannot be compiled is refused with its cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"int main(void) { return x; }", "program.c:1:25: error"},
      {"int f(void) { return 0; }", "no function 'main'"},
      {"volatile float x; int main(void) { x *= x; }", "floating point"},
      {"_Thread_local int x; int main(void) { return x++; }", "program.c"},
      {"int main(void) { __asm__(\"move s9, 1\"); }", "register s9 has no place"},
  }));
  CHECK_THAT(input_error([source = text] { run_c(source); }), has(message));
}

TEST_CASE("the kernel cache follows the source, its includes and its options") {
  const TemporaryFolder folder;
  const toolchain::KernelCache cache(folder / "cache");
  const fs::path header = folder / "my $header #1.hpp";
  const std::string source = "#include \"" + header.string() + "\"\nint main() { return kValue; }";
  const auto compiles = [&](const toolchain::CompileOptions& options = {}) {
    return !cache.get(source, options).files_read.empty();
  };
  write_file(header, "constexpr int kValue = 1;");
  const std::string first = cache.get(source, {}).elf;
  CHECK_FALSE(compiles());
  CHECK(cache.get(source, {}).elf == first);
  CHECK(compiles({.lowering = {.tasklets = 2}}));

  write_file(header, "constexpr int kValue = 2;");
  CHECK(cache.get(source, {}).elf != first);

  for (const auto& entry : fs::directory_iterator(folder / "cache")) {
    if (entry.path().extension() == ".kernel") fs::resize_file(entry, 100);
  }
  CHECK(compiles());
}

}  // namespace pimgc::test
