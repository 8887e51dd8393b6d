// A DPU executable in memory: what the assembler makes, an ELF file stores and the DPU loads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/dpu/machine.hpp"
#include "models/isa/instruction.hpp"

namespace pimgc::dpu {

enum class Space : uint8_t { Wram, Mram, Iram, Lock };

struct Segment {
  Space space = Space::Wram;
  uint32_t address = 0;
  uint32_t size = 0;
  std::string bytes;  ///< What lies between their end and `size` is zero.
};

struct Symbol {
  std::string name;
  Space space = Space::Wram;
  uint32_t address = 0;  ///< In IRAM, this and the size count instructions.
  uint32_t size = 0;
  /// The SDK hides WRAM variables from the host, but for those marked `__host`.
  bool is_hidden = false;

  std::string readable_name() const;
};

/// A note on an instruction, which costs the DPU nothing. `dma` names the cause of a transfer,
/// `spin` flags a wait loop, `count` names an event, and `line` starts a line of source.
/// Every other kind goes to the Observer just before the instruction issues.
struct Mark {
  uint32_t pc = 0;
  std::string kind;
  std::string name;
};

/// One tasklet's. It grows down.
struct Stack {
  /// The multiply and divide helpers keep registers this far below the stack pointer.
  static constexpr uint32_t kRedZone = 48;
  static constexpr std::string_view kOverflow = "stack overflow";
  /// With a tasklet's number after it, this names that tasklet's stack.
  static constexpr std::string_view kPrefix = "__stack_of_";

  uint32_t start = 0;
  uint32_t bytes = 0;

  static std::string symbol_of(size_t tasklet);
  uint32_t lowest_pointer() const { return start + kRedZone; }
};

struct Program {
  std::vector<isa::Word> code;
  std::vector<Segment> segments;
  std::vector<Symbol> symbols;
  std::vector<Mark> marks;
  std::string compiler;

  const Symbol* find_symbol(std::string_view name) const;
  /// Throws InputError, suggesting the nearest name.
  const Symbol& symbol(std::string_view name) const;
  /// By tasklet. Known only for programs from our toolchain.
  std::vector<Stack> stacks() const;
  /// The first address above every segment in `space`.
  uint64_t end_of(Space space) const;
  /// The last code symbol at or before `pc`; null if there is none.
  const Symbol* function_at(uint32_t pc) const;
  /// Such as "gc::collect()+12 (pc 0x1a4): lw r0, r1, 4".
  std::string describe(uint32_t pc) const;
};

/// Throws InputError, listing what takes the room, unless the program fits the machine.
void check_fits(const Program& program, const Machine& machine);

/// The largest symbols of a space, one to a line.
std::string largest_symbols(const Program& program, Space space);

}  // namespace pimgc::dpu
