// The source line and the call stack at any instruction, at no cost to the program.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/dpu/dpu.hpp"

namespace pimgc::toolchain {

struct SourceFrame {
  std::string function;  ///< Demangled.
  std::string file;      ///< Without its folder. Empty for a routine of the runtime.
  uint32_t line = 0;
  uint32_t pc = 0;
  bool is_inlined = false;  ///< Into the next frame.
};

/// The function at a site and the calls inlined there, the innermost first. The instruction that
/// bears a mark may come from another line than the mark, so `mark` asks for that of the mark.
std::vector<SourceFrame> frames_at(const dpu::Program& program, dpu::Site site,
                                   const dpu::Mark* mark = nullptr);

/// The same, and then the callers up to `main`, or as far as they can be known. `registers` start
/// with r0, and are those of a tasklet that is about to issue the instruction at `site`.
std::vector<SourceFrame> backtrace(const dpu::Program& program, dpu::Site site,
                                   std::span<const uint32_t> registers, const dpu::Memory& wram,
                                   const dpu::Mark* mark = nullptr);

/// The same for one of a DPU's tasklets. What IRAM holds then tells apart callers that lie at the
/// same address in different pages.
std::vector<SourceFrame> backtrace(const dpu::Dpu& dpu, uint32_t tasklet,
                                   const dpu::Mark* mark = nullptr);

class StackWalker;

/// Gives many backtraces of one DPU's tasklets. It keeps what it learns of each function, which
/// takes milliseconds, and so must not outlive the DPU's present program.
class Backtracer {
 public:
  explicit Backtracer(const dpu::Dpu& dpu);
  Backtracer(const Backtracer&) = delete;
  Backtracer& operator=(const Backtracer&) = delete;
  ~Backtracer();

  std::vector<SourceFrame> backtrace(uint32_t tasklet, const dpu::Mark* mark = nullptr);

 private:
  const dpu::Dpu& dpu_;
  std::unique_ptr<StackWalker> walker_;
};

/// A demangled function's name with its scopes, but no result, template arguments or parameters.
/// A lambda has the name of the function that it is written in.
std::string bare_name(std::string_view signature);

/// A line such as "\n  at gc::load (access.hpp:20)" for each frame. The middle of a very
/// deep stack is left out.
std::string describe(const std::vector<SourceFrame>& frames);

}  // namespace pimgc::toolchain
