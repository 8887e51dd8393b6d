#include "tests/helpers/random_assembly.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "models/isa/form.hpp"
#include "models/isa/text.hpp"
#include "tests/helpers/assembly.hpp"

namespace pimgc::test {
namespace {

// r0 to r11 hold data, r12 and r13 addresses, r14 a loop count, r15 the tasklet's own area,
// r16, r17 and r19 count rounds, and r18 chooses an inner lock.
constexpr uint32_t kDataRegisters = 12;
constexpr uint32_t kSharedArea = 3200;
constexpr uint32_t kOwnAreas = 4096;
constexpr uint32_t kAreaBytes = 64;
// The function `slot` starts with instructions that `ldmai` replaces.
constexpr uint32_t kSlotInstructions = 4;
constexpr uint32_t kImages = 3;
constexpr uint32_t kImagesAddress = 3072;

class Writer {
 public:
  explicit Writer(Dice& dice) : dice_(dice), tasklets_(dice.pick({1, 2, 3, 5, 11, 12, 16, 24})) {}

  std::string program() {
    text_ = ".stacks 24, 128\n" + boot(tasklets_);
    emit("lsl r12, id, 7; add r22, r12, __stacks + 128; lsl r15, id, 6; add r15, r15, {}",
         kOwnAreas);
    for (uint32_t number = 0; number < kDataRegisters; ++number) {
      emit("add r{}, id, {}", number, dice_.below(dice_.pick({4, 1 << 30})));
    }
    emit(".Lagain:");
    const std::vector<Fragment> menu = choose_menu();
    for (uint32_t left = 1 + dice_.below(40); left > 0; --left) {
      (this->*menu[dice_.below(menu.size())])();
    }
    emit("{}", dice_.pick({"jump .Lagain", "jump .Lagain", "jnz id, .Lagain; stop", "stop"}));
    emit("function: add r22, r22, -16; sd r22, 0, d0; sw r22, 8, r23; add r0, r0, r1");
    emit("ld d2, r22, 0; lw r23, r22, 8; add r22, r22, 16; jump r23");
    emit("slot: add r1, r1, 3; lw r2, r15, 0; xor r3, r3, r1; nop; jump r23");
    emit("last: {}", dice_.pick({"nop", "sw r15, 0, r0", "jz r0, last"}));
    return text_;
  }

 private:
  using Fragment = void (Writer::*)();

  /// Each program leaves out many kinds of fragment, so that what one kind would prevent, such as
  /// a long burst, also gets tested.
  std::vector<Fragment> choose_menu() {
    std::vector<Fragment> menu = {&Writer::common_arithmetic};
    for (const Fragment fragment :
         {&Writer::any_arithmetic, &Writer::own_access, &Writer::shared_access,
          &Writer::neighbour_access, &Writer::loop, &Writer::call, &Writer::critical_section,
          &Writer::wait_loop, &Writer::transfer, &Writer::control, &Writer::mark,
          &Writer::register_mark, &Writer::call_slot, &Writer::load_slot, &Writer::odd_lock_use,
          &Writer::fixed_access, &Writer::stack_access, &Writer::pair_steps, &Writer::race}) {
      if (dice_.one_in(2)) menu.insert(menu.end(), 1 + dice_.below(3), fragment);
    }
    if (dice_.one_in(4)) menu.push_back(&Writer::fault);
    return menu;
  }

  /// Takes values that are already drawn, or at most one draw: C++ leaves their order open.
  template <class... Args>
  void emit(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  std::string data() { return fmt::format("r{}", dice_.below(kDataRegisters)); }
  std::string pair() { return fmt::format("d{}", 2 * dice_.below(kDataRegisters / 2)); }
  std::string label() { return fmt::format(".L{}", labels_++); }
  std::string data_or_number() {
    return dice_.one_in(2) ? data() : std::to_string(dice_.below(32));
  }

  void maybe_spin() {
    if (dice_.one_in(2)) emit(".mark spin");
  }

  void common_arithmetic() {
    const std::array operands = {data(), data(), data_or_number()};
    const auto& [c, a, b] = operands;
    if (dice_.one_in(4)) {
      emit("{} {}, {}, .+2", dice_.pick({"jeq", "jneq", "jltu", "jgeu", "jlts", "jges", "jgtu"}), a,
           b);
    }
    const char* suffix = dice_.pick({"", "", ", z, .+1", ", nz, .+1", ", true, .+1", ", xz"});
    emit("{} {}, {}, {}{}", dice_.pick({"add", "addc", "sub", "and", "or", "xor", "lsl", "lsr"}), c,
         a, b, suffix);
  }

  /// Any form that touches only registers. A jump skips one instruction.
  void any_arithmetic() {
    const isa::Form* form = nullptr;
    while (form == nullptr || form->meaning.op > isa::Op::Swapd) {
      form = &isa::forms()[dice_.below(isa::forms().size())];
    }
    isa::Word word = form->base;
    for (const isa::Operand& operand : form->operands) word |= random_bits(operand);
    std::string text = isa::disassemble(word, isa::Spelling::WithoutAliases);
    if (form->meaning.suffix == isa::Suffix::Jump) {
      text = text.substr(0, text.rfind(',')) + ", .+2; nop";
    }
    emit("{}", text);
  }

  isa::Word random_bits(const isa::Operand& operand) {
    while (true) {
      const isa::Word bits = dice_.bits() & operand.field.scatter(~0U);
      const std::optional<int64_t> value = operand.extract(bits);
      if (value && (operand.role != isa::Role::Rc || *value < kDataRegisters)) return bits;
    }
  }

  /// Each works on the last one's result, which host code keeps in its own registers.
  void pair_steps() {
    const std::array pairs = {pair(), pair()};
    for (uint32_t left = 2 + dice_.below(4); left > 0; --left) {
      const std::array operands = {pairs.at(dice_.below(2)), data(), pairs.at(dice_.below(2))};
      const auto& [c, a, b] = operands;
      const uint32_t shift = dice_.below(32);
      dice_.one_in(4)
          ? emit("{} {}, {}", dice_.pick({"movd", "swapd"}), c, b)
          : emit("{} {}, {}, {}, {}", dice_.pick({"mul_step", "div_step"}), c, a, b, shift);
    }
  }

  void access(const std::string& base, uint32_t start = 0) {
    const uint32_t size = dice_.below(4);
    const uint32_t offset = start + (dice_.below(kAreaBytes / 2) >> size << size);
    const std::string value = size == 3 ? pair() : data();
    const char* order = dice_.one_in(8) ? "!big, " : "";
    if (dice_.one_in(2)) {
      emit("{} {}{}, {}, {}", std::array{"lbs", "lhu", "lw", "ld"}[size], order, value, base,
           offset);
    } else {
      emit("{} {}{}, {}, {}", std::array{"sb", "sh", "sw", "sd"}[size], order, base, offset, value);
    }
  }

  void own_access() { access("r15"); }

  void shared_access() {
    emit("and r12, {}, 24; add r12, r12, {}", data(), kSharedArea);
    access("r12");
  }

  void fixed_access() { access("zero", kSharedArea); }

  /// What a tasklet does to one word depends on another that all of them change. So after a rewind
  /// it may not repeat what was undone.
  void race() {
    const std::array labels = {label(), label()};
    const auto& [reads, done] = labels;
    emit("lw r12, zero, {}; add r12, id, r12; and zero, r12, 7, nz, {}", kSharedArea, reads);
    emit("move r14, {}; add r14, r14, -1, nz, .", 1 + dice_.below(20));
    emit("sw zero, {}, r12; jump {}", kSharedArea + 4, done);
    emit("{}: lw r13, zero, {}; add r0, r0, r13; {}:", reads, kSharedArea + 4, done);
    emit("add r19, r19, 1; and zero, r19, 3, nz, .+2; sw zero, {}, r0", kSharedArea);
  }

  /// Host code checks an access through the stack pointer in a way of its own.
  void stack_access() {
    if (dice_.one_in(2)) {
      emit("add r22, r22, -32");
      access("r22");
      emit("add r22, r22, 32");
    } else {
      emit("xor r12, id, 1; lsl r12, r12, 7; add r12, r12, __stacks + 96");
      access("r12");
    }
  }

  /// Rare, so that the neighbour is usually far ahead in that memory.
  void neighbour_access() {
    const std::string skip = label();
    emit("add r16, r16, 1; and r12, r16, 15; jnz r12, {}; xor r12, r15, {}", skip, kAreaBytes);
    access("r12");
    emit("{}:", skip);
  }

  void loop() {
    const std::string top = label();
    emit("move r14, {}; {}:", 1 + dice_.below(60), top);
    common_arithmetic();
    own_access();
    emit("add r14, r14, -1, nz, {}", top);
  }

  void call() {
    emit("{}", dice_.pick({"call r23, function", "move r12, function; call r23, r12"}));
  }

  void critical_section() {
    const uint32_t bit = dice_.pick({0, 1, 200});
    const std::string retry = label();
    emit("{}:", retry);
    if (dice_.one_in(4)) emit("{}", dice_.pick({"nop", "add r0, r0, 1", "lw r0, r15, 0"}));
    maybe_spin();
    emit("acquire zero, {}, nz, {}", bit, retry);
    const bool is_nested = dice_.one_in(4);
    if (is_nested) emit("and r18, {}, 1; acquire r18, 10, nz, .", data());
    shared_access();
    if (dice_.one_in(4)) transfer();
    if (is_nested) emit("release r18, 10, nz, .+1");
    for (uint32_t left = dice_.below(4); left > 0; --left) common_arithmetic();
    emit("release zero, {}, nz, .+1", bit);
  }

  /// Tries a lock without waiting, or releases one that it may not hold.
  void odd_lock_use() {
    const uint32_t bit = dice_.pick({0, 1, 200});
    const std::string skip = label();
    if (dice_.one_in(2)) emit("acquire zero, {}, nz, {}; add r0, r0, r2", bit, skip);
    emit("release zero, {}, nz, {}; add r1, r1, 1; {}:", bit, skip, skip);
  }

  /// Tasklet 0 changes a word, and the others poll it in loops that repeat exactly, or almost.
  void wait_loop() {
    const uint32_t word = kSharedArea + kAreaBytes + 4 * dice_.below(3);
    const std::array labels = {label(), label(), label()};
    const auto& [wait, poll, done] = labels;
    emit("jnz id, {1}; lw r12, zero, {0}; add r12, r12, 1; sw zero, {0}, r12; jump {2}", word, wait,
         done);
    if (dice_.one_in(6)) {  // Follows a chain of pointers, which seems to return to where it was.
      emit("{1}: move r13, {0}; {2}: lw r13, r13, 0; and zero, r13, 0x7c, z, {2}", word, wait,
           poll);
    } else {
      emit("{1}: lw r13, zero, {0}; add r1, r1, r2; {2}:", word, wait, poll);
      maybe_spin();
      emit("lw r12, zero, {}", word);
      emit("{}", dice_.pick({"", "", "add r0, r0, 1", "lw r0, r15, 0", "sw r15, 0, r12",
                             "sub zero, r12, r13, xnz, .+2; nop",
                             "lw r0, r15, 0; add r0, r0, 1; sw r15, 0, r0; move r0, 0"}));
      maybe_spin();
      emit("jeq r12, r13, {}", poll);
    }
    emit("{}:", done);
  }

  void transfer() {
    emit("{}", dice_.pick({"move r12, r15", "move r12, r15", "xor r12, r15, 64"}));
    if (dice_.one_in(4)) emit("move r12, {}", kSharedArea);
    emit("and r13, {}, 0x7f8", data());
    emit(".mark dma, cause{}", dice_.below(2));
    const char* mnemonic = dice_.pick({"ldma", "sdma"});
    emit("{} r12, r13, {}", mnemonic, dice_.pick({0, 0, 1, 7, 20}));
  }

  void control() {
    const uint32_t other = dice_.below(tasklets_);
    maybe_spin();
    switch (dice_.below(6)) {
      case 0: return emit("jz id, .+2; {}stop", dice_.pick({"", ".mark glance; "}));
      case 1: return emit("boot zero, {}", other);
      case 2: return emit("time {}", data());
      case 3: return emit("time_cfg r0, {}", data());
      default: return emit("resume zero, {}, nz, .+2; add r0, r0, 1", other);
    }
  }

  void mark() {
    if (dice_.one_in(2)) return emit(".mark glance");
    emit("jneq id, {}, .+2; .mark probe", dice_.below(tasklets_));
    emit("{}", dice_.pick({"nop", "sw r15, 0, r1", "time r0", "lw r1, r15, 8"}));
  }

  /// The marks fall on whatever comes next.
  void register_mark() {
    for (uint32_t left = dice_.below(3); left > 0; --left) emit(".mark record, {}", data());
    if (dice_.one_in(2)) emit(".mark nonzero, {}", dice_.one_in(30) ? data() : "r15");
  }

  void call_slot() { emit("call r23, slot"); }

  /// Overwrites the start of `slot`, in which other tasklets may be, from the images in MRAM.
  void load_slot() {
    const uint32_t first = dice_.below(kSlotInstructions);
    const uint32_t image = dice_.below(kImages);
    const uint32_t source = dice_.one_in(4) ? 0 : first;
    emit("move r12, slot + {}; lsl r12, r12, 3", first);
    emit("move r13, {}", kImagesAddress + 8 * (image * kSlotInstructions + source));
    emit("ldmai r12, r13, {}", dice_.below(kSlotInstructions - first));
  }

  /// Comes after some rounds, so that other tasklets are under way.
  void fault() {
    const std::string skip = label();
    emit("add r17, r17, 1; and r12, r17, 7; jnz r12, {}", skip);
    emit("{}; {}:",
         dice_.pick({"lw r0, r15, 2", "sh r15, 1, r0", "sb lneg, 0, r0", "ld d0, zero, 8192",
                     "ldma r15, r22, 255; sdma one, r15, 0", "move r12, 4088; ldma r15, r12, 1",
                     "add r22, r22, -96", "move.s d22, -1", "jump 0x999", "jz zero, 0x999",
                     "jump last", "acquire zero, 256, nz, .", "release zero, 256, nz, .+1",
                     "ldmai lneg, r0, 0", "move r12, 32000; ldmai r12, r15, 0",
                     "move r12, 16000; move r13, 3072; ldmai r12, r13, 3; jump 2000",
                     "boot zero, 24", "fault 3", ".inst 0xffffffffffff"}),
         skip);
  }

  Dice& dice_;
  uint32_t tasklets_;
  uint32_t labels_ = 0;
  std::string text_;
};

}  // namespace

dpu::Machine random_machine(Dice& dice) {
  dpu::Machine machine{.wram_bytes = 8192, .mram_bytes = 4096};
  if (dice.one_in(3)) return machine;
  machine.initial_memory = dice.pick({dpu::InitialMemory::Zero, dpu::InitialMemory::Random});
  machine.wram_bytes = dice.pick({8192, 7000});
  machine.counter_step = dice.pick({1, 16});
  machine.pipeline = {.revolver_cycles = dice.pick<uint64_t>({1, 2, 3, 5, 11, 14, 32}),
                      .wake_cycles = dice.pick<uint64_t>({1, 2, 10, 11, 12, 50}),
                      .replay_threshold = dice.pick<uint64_t>({1, 2, 2, 3, 4}),
                      .replay_cycles = dice.pick<uint64_t>({0, 1, 1, 2, 13})};
  machine.dma = {.model = dice.pick({dpu::DmaModel::Overlapped, dpu::DmaModel::Serial}),
                 .cycles_per_byte = dice.pick({0.0, 0.3, 0.5, 4.0}),
                 .read_setup_cycles = dice.below(40),
                 .write_setup_cycles = dice.below(4),
                 .read_tail_cycles = dice.below(30),
                 .write_tail_cycles = dice.below(12),
                 .row_bytes = dice.pick<uint64_t>({8, 24, 1024}),
                 .refresh_cycles = dice.below(100),
                 .refresh_period_cycles = 150 + dice.below(2000),
                 .serial_read_cycles = dice.below(80),
                 .serial_write_cycles = dice.below(12),
                 .busy_cycles_per_byte = dice.pick({0.0, 0.021, 1.0}),
                 .turnaround_cycles = dice.pick({0.0, 2.4, 20.0})};
  return machine;
}

std::string random_assembly(Dice& dice) { return Writer(dice).program(); }

void add_random_overlays(dpu::Program& program, Dice& dice) {
  static const std::vector<isa::Word> kChoices =
      toolchain::assemble(
          "add r0, r2, r4; add r1, r1, 1; sw r15, 8, r1; lw r3, r15, 8; lsl r2, r1, 3; nop;"
          "sub r4, r4, r1; sw zero, 3200, r0; jump r23; time r5")
          .code;
  const uint32_t pc = program.symbol("slot").address;
  dpu::Segment images{dpu::Space::Mram, kImagesAddress, kImages * kSlotInstructions * 8};
  for (uint32_t image = 0; image < kImages; ++image) {
    dpu::Overlay overlay{"image", pc, kImagesAddress + static_cast<uint32_t>(images.bytes.size())};
    for (uint32_t i = 0; i < kSlotInstructions; ++i) {
      const isa::Word word = overlay.code.emplace_back(kChoices[dice.below(kChoices.size())]);
      images.bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
      const char* kind = dice.pick({"spin", "record", "probe"});
      if (dice.one_in(8)) overlay.marks.push_back({pc + i, kind, "r1 loaded"});
    }
    // The last image is code that the program does not describe.
    if (image + 1 < kImages) program.overlays.push_back(overlay);
  }
  program.segments.push_back(images);
}

}  // namespace pimgc::test
