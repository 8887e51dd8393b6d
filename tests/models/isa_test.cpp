#include <random>

#include "models/isa/form.hpp"
#include "models/isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/test.hpp"

namespace pimgc::test {

TEST_CASE("every pair from LLVM's assembler round-trips") {
  const auto path = shared_path("isa/vectors.tsv");
  if (skip_without(path)) return;
  const std::vector<std::string> lines = split(trim(read_file(path)), '\n');
  REQUIRE(lines.size() > 5000);
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> columns = split(lines[i], '\t');
    const isa::Word word = std::stoull(columns[0], nullptr, 16);
    INFO(lines[i]);
    CHECK(isa::encode(columns[2]) == word);
    CHECK(isa::encode(columns[3]) == word);
    CHECK(isa::disassemble(word, isa::Spelling::WithoutAliases) == columns[3]);
    CHECK(isa::encode(isa::disassemble(word)) == word);
  }
}

TEST_CASE("random words of every form decode as that form alone and round-trip") {
  std::mt19937_64 random(1);
  for (const isa::Form& form : isa::forms()) {
    isa::Word word = form.base;
    for (const isa::Operand& operand : form.operands) {
      const isa::Word mask = operand.field.scatter(~0U);
      isa::Word bits = random() & mask;
      while (!operand.extract(bits)) bits = random() & mask;
      word |= bits;
    }
    const std::string text = isa::disassemble(word);
    INFO(form.mnemonic << " as " << text);
    CHECK(isa::form_of(word) == &form);
    CHECK(isa::encode(text) == word);
  }
}

TEST_CASE("instructions have their known words and short spellings") {
  const auto [text, word] = GENERATE(table<std::string, isa::Word>({
      {"move r2, 1", 0x6163'0010'0000},
      {"move r16, r19", 0x884f'b000'0000},
      {"jz id2, 0xd60", 0x3c77'8200'0d60},
      {"jump r21", 0x8c57'0000'0000},
      {"lw r0, r19, 0", 0x704f'4400'0000},
      {"sdma r5, r0, 128", 0x7014'8000'0002},
      {"stop", 0x7ef3'2000'0000},
  }));
  CHECK(isa::encode(text) == word);
  CHECK(isa::disassemble(word) == text);
}

TEST_CASE("operands that the hardware lacks do not encode") {
  const std::string text =
      GENERATE("add r0, r1, zero", "add one, r1, r2", "ld d1, r0, 0", "jeq r0, 1024, 0",
               "add r0, r1, 128, z, 0", "add r0, r1, r2, ltu, 0", "lsl r0, r1, 32",
               "sw r0, 2048, 1", "add r0, r1, 0x100000000", "ldma r0, r1, 256", "add r24, r0, r0");
  CHECK_FALSE(isa::encode(text));
}

TEST_CASE("a word that is no instruction decodes as illegal") {
  CHECK(isa::decode(0xffff'ffff'ffff).op == isa::Op::Illegal);
  CHECK(isa::disassemble(0xffff'ffff'ffff) == ".inst 0xffffffffffff");
}

}  // namespace pimgc::test
