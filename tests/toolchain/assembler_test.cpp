#include <random>

#include "models/dpu/elf.hpp"
#include "tests/helpers/assembly.hpp"
#include "tests/helpers/test.hpp"
#include "toolchain/elf_writer.hpp"

namespace pimgc::test {
namespace {

constexpr const char* kSource = R"(
    .set COUNT, (1 << 3) + 2 * 3   // 14
  start:
    .mark step, first
    move r0, far; move r1, near
    ldma r1, r0, 0
    stop
    .size start, . - start
    .data
    .byte 1
    .p2align 3
  near: .word COUNT, start + 2
  text: .asciz "a;b,#\"\n\101"
    .section .mram
    .zero 16
  far: .quad -2
    .ident "a compiler")";

}  // namespace

TEST_CASE("the assembler lays out code, WRAM and MRAM") {
  const dpu::Program program = toolchain::assemble(kSource);
  CHECK(program.symbol("start").size == 4);
  CHECK(program.symbol("far").address == 16);
  CHECK(program.symbol("__sys_used_mram_end").address == 24);

  dpu::Dpu dpu({});
  dpu.load(program);
  const uint32_t near = program.symbol("near").address;
  CHECK(dpu.wram().read_as<uint64_t>(near) == 0x2'0000000e);
  CHECK(dpu.wram().read(program.symbol("text").address, 9) == std::string("a;b,#\"\nA") + '\0');
  dpu.launch();
  CHECK(dpu.wram().read_as<int64_t>(near) == -2);
}

TEST_CASE("line ends, letter case and a byte-order mark do not change a program") {
  const auto clean = toolchain::assemble("a: add r0, id, 1, nz, a // c\nstop\n").code;
  CHECK(toolchain::assemble("\xef\xbb\xbf"
                            "a:\r\n\tADD  R0 ,ID,1, NZ, a // c\r\nSTOP")
            .code == clean);
  CHECK(toolchain::assemble("a: add r0, id, 1, nz, a // c\rstop\r").code == clean);
}

TEST_CASE("bad assembly is refused with its line and cause") {
  const auto [source, message] = GENERATE(table<std::string, std::string>({
      {"nop\r\njump nowhere", "assembly:2: undefined symbol 'nowhere'"},
      {"/* \n */ frob r0", "assembly:2: no instruction 'frob'"},
      {"jeq r0, 5000, .", "11 bits"},
      {"a: a: nop", "'a' is defined twice"},
      {".set A, A + 1; move r0, A", "'A' is defined by itself"},
      {"move r0, 1 / 0", "divides by zero"},
      {".data; .byte 256; .text; nop", "256 does not fit 8 bits"},
      {".data; .zero -1", "negative"},
      {".data; nop", "instructions belong in .text"},
      {"nop; .mark step, last", "must come before an instruction"},
      {".frob", "unknown directive"},
      {"", "no instructions"},
  }));
  CHECK_THAT(input_error([text = source] { toolchain::assemble(text); }), has(message));
}

TEST_CASE("a program survives being written as an ELF and read back") {
  const dpu::Program program = toolchain::assemble(kSource);
  const std::string image = toolchain::write_elf(program);
  const dpu::Program read = dpu::elf::read(image, "test.elf");
  CHECK(read.code == program.code);
  CHECK(read.compiler == "a compiler");
  CHECK(read.marks.at(0).name == "first");
  CHECK(read.symbol("far").space == dpu::Space::Mram);
  CHECK(toolchain::write_elf(read) == image);
}

TEST_CASE("a truncated ELF is refused, and a damaged one never crashes the reader") {
  const std::string image = toolchain::write_elf(toolchain::assemble(kSource));
  for (size_t size = 0; size < image.size(); ++size) {
    CHECK_THAT(input_error([&] { dpu::elf::read(image.substr(0, size), "cut.elf"); }),
               has("cut.elf: offset"));
  }
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = image;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      dpu::Dpu({}).load(dpu::elf::read(damaged, "damaged.elf"));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

}  // namespace pimgc::test
