#include "sim/run/source_places.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/isa/form.hpp"

namespace pimgc {
namespace {

using toolchain::bare_name;
using toolchain::SourceFrame;

bool is_runtime(const SourceFrame& frame) {
  const std::string name = bare_name(frame.function);
  return name.starts_with("gc::") || name == "main" || frame.file.empty();
}

}  // namespace

std::string stack_at_mark(const dpu::Dpu& dpu, uint32_t tasklet, const dpu::Mark& mark) {
  std::vector<SourceFrame> frames = toolchain::backtrace(dpu, tasklet, &mark);
  std::erase_if(frames, [](const SourceFrame& frame) {
    return frame.file == "marks.hpp" && bare_name(frame.function).starts_with("gc::");
  });
  return toolchain::describe(frames);
}

std::string stack_at_fault(const dpu::Dpu& dpu, const dpu::Stop& stop) {
  if (!stop.tasklet) return "";
  for (const auto& [site, mark] : dpu.program().marks_by_site()) {
    if (mark->kind != "nonzero" || site != dpu.site_at(stop.pc)) continue;
    const std::string message = mark->name.substr(mark->name.find(' ') + 1);
    if (stop.message.starts_with(message)) return stack_at_mark(dpu, *stop.tasklet, *mark);
  }
  // An overflow is seen only when the instruction that made the frame has run.
  const uint32_t pc = stop.pc + (stop.message.starts_with(dpu::Stack::kOverflow) ? 1 : 0);
  return toolchain::describe(pc == dpu.tasklet(*stop.tasklet).pc
                                 ? toolchain::backtrace(dpu, *stop.tasklet)
                                 : toolchain::backtrace(dpu.program(), dpu.site_at(pc),
                                                        dpu.tasklet(*stop.tasklet).registers,
                                                        dpu.wram()));
}

std::string workload_function(const std::vector<SourceFrame>& frames) {
  const auto found = std::ranges::find_if_not(frames, is_runtime);
  if (found == frames.end()) return "workload::run (its end)";
  return fmt::format("{} ({}:{})", bare_name(found->function), found->file, found->line);
}

bool workload_writes_mram(const dpu::Program& program) {
  return std::ranges::any_of(program.marks_by_site(), [&](const auto& placed) {
    const auto& [site, mark] = placed;
    if (mark->kind != "dma") return false;
    const auto [overlay, pc] = program.place_of(site);
    const isa::Word word = overlay == nullptr ? program.code[pc] : overlay->code[pc - overlay->pc];
    if (isa::decode(word).op != isa::Op::Sdma) return false;
    const std::vector<SourceFrame> frames = toolchain::frames_at(program, site, mark);
    const auto caller = std::ranges::find_if_not(frames, [](const SourceFrame& frame) {
      return bare_name(frame.function).starts_with("gc::dma::");
    });
    return caller != frames.end() && bare_name(caller->function).starts_with("workload::");
  });
}

}  // namespace pimgc
