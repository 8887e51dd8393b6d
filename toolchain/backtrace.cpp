#include "toolchain/backtrace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <functional>
#include <map>
#include <utility>

#include "support/text.hpp"
#include "toolchain/linked_names.hpp"
#include "toolchain/unwinder.hpp"

namespace pimgc::toolchain {
namespace {

void set_place(SourceFrame& frame, const std::string& file_and_line) {
  const size_t colon = file_and_line.rfind(':');
  frame.file = file_and_line.substr(0, colon);
  frame.line = parse_integer(file_and_line.substr(colon + 1)).value_or(0);
}

/// An `inlined` mark's name says how many inlined calls remain open. If it goes on, it gives the
/// line and the callee of one more.
void follow_inlining(const dpu::Mark& mark, std::vector<SourceFrame>& frames) {
  const std::vector<std::string> words = split(mark.name, ' ');
  const auto open = static_cast<size_t>(words.empty() ? 0 : parse_integer(words[0]).value_or(0));
  frames.resize(std::min(open, frames.size() - 1) + 1);
  if (words.size() < 3) return;
  set_place(frames.back(), words[1]);
  frames.push_back({.function = join({words.begin() + 2, words.end()}, " "), .is_inlined = true});
}

std::vector<SourceFrame> frames_of(const dpu::Program& program, const Location& location,
                                   const dpu::Mark* mark) {
  const uint32_t pc = location.pc;
  const dpu::Symbol* function = location.function();
  if (function == nullptr) function = program.function_at(location.site());
  if (function == nullptr) return {};
  std::vector<SourceFrame> frames = {{function->name.substr(0, function->name.find(kPart))}};
  std::string line;
  for (const dpu::Mark& next : location.image->marks) {
    if (next.pc < function->address || next.pc > pc) continue;
    if (mark != nullptr && next.pc == pc && next.kind == mark->kind && next.name == mark->name) {
      break;
    }
    if (next.kind == "line") line = next.name;
    if (next.kind == "inlined") follow_inlining(next, frames);
  }
  set_place(frames.back(), line);
  for (SourceFrame& frame : frames) {
    frame.function = dpu::Symbol{frame.function}.readable_name();
    frame.pc = pc;
  }
  std::ranges::reverse(frames);
  return frames;
}

}  // namespace

class StackWalker {
 public:
  /// `dpu` may be null.
  StackWalker(const dpu::Program& program, const dpu::Memory& wram, const dpu::Dpu* dpu)
      : program_(program), map_(program), wram_(wram), dpu_(dpu) {}

  std::vector<SourceFrame> walk(dpu::Site site, std::span<const uint32_t> registers,
                                const dpu::Mark* mark) {
    std::optional<Location> location = map_.at_site(site);
    if (!location) return {};
    std::ranges::copy(registers.first(std::min(registers.size(), registers_.size())),
                      registers_.begin());
    std::vector<SourceFrame> frames = frames_of(program_, *location, mark);
    std::map<dpu::Site, std::vector<SourceFrame>> call_sites;
    // A frame takes at least 16 bytes of WRAM. More calls than that come from a damaged stack.
    for (size_t calls = 0; calls < wram_.size() / 16; ++calls) {
      location = caller_of(*location);
      const dpu::Symbol* function = location ? location->function() : nullptr;
      if (!location || function == nullptr || function->name == "__bootstrap") break;
      if (function->name.starts_with(kLoader)) continue;
      std::vector<SourceFrame>& call = call_sites[location->site()];
      if (call.empty()) call = frames_of(program_, *location, nullptr);
      frames.insert(frames.end(), call.begin(), call.end());
    }
    return frames;
  }

 private:
  std::optional<Location> caller_of(const Location& location) {
    const dpu::Symbol* function = location.function();
    // A part does not hold the instructions that made its frame.
    if (function == nullptr || function->name.find(kPart) != std::string::npos) return std::nullopt;
    const dpu::Symbol* kept = program_.find_symbol(kLoaderReturn);
    if (function->name.starts_with(kLoader) && kept != nullptr) {
      return call_before(wram_.read_as<uint32_t>(kept->address), function);
    }
    const Unwinder& unwinder =
        unwinders_.try_emplace(function, map_, *location.image, *function).first->second;
    const CallerState caller = unwinder.caller_of(location.pc, registers_, wram_);
    registers_ = caller.registers;
    return caller.return_address ? call_before(*caller.return_address, function) : std::nullopt;
  }

  /// Pages share addresses, so several calls may fit. Those that name the callee are preferred,
  /// and then the one in IRAM. If that leaves a doubt, it gives none.
  std::optional<Location> call_before(uint32_t return_address, const dpu::Symbol* callee) const {
    std::vector<Location> calls = map_.calls_before(return_address);
    const auto prefer = [&](const auto& is_likely) {
      if (calls.size() > 1 && std::ranges::any_of(calls, is_likely)) {
        std::erase_if(calls, std::not_fn(is_likely));
      }
    };
    prefer([&](const Location& call) {
      const auto target = map_.destination(*call.image, call.image->at(call.pc).immediate);
      return target && target->function() == callee;
    });
    prefer([&](const Location& call) {
      return dpu_ != nullptr && dpu_->site_at(call.pc) == call.site();
    });
    return calls.size() == 1 ? std::optional(calls[0]) : std::nullopt;
  }

  const dpu::Program& program_;
  CodeMap map_;
  const dpu::Memory& wram_;
  const dpu::Dpu* dpu_;
  KnownRegisters registers_;
  std::map<const dpu::Symbol*, Unwinder> unwinders_;
};

std::vector<SourceFrame> frames_at(const dpu::Program& program, dpu::Site site,
                                   const dpu::Mark* mark) {
  const CodeMap map(program);
  const std::optional<Location> location = map.at_site(site);
  return location ? frames_of(program, *location, mark) : std::vector<SourceFrame>();
}

std::vector<SourceFrame> backtrace(const dpu::Program& program, dpu::Site site,
                                   std::span<const uint32_t> registers, const dpu::Memory& wram,
                                   const dpu::Mark* mark) {
  return StackWalker(program, wram, nullptr).walk(site, registers, mark);
}

std::vector<SourceFrame> backtrace(const dpu::Dpu& dpu, uint32_t tasklet, const dpu::Mark* mark) {
  return Backtracer(dpu).backtrace(tasklet, mark);
}

Backtracer::Backtracer(const dpu::Dpu& dpu)
    : dpu_(dpu), walker_(std::make_unique<StackWalker>(dpu.program(), dpu.wram(), &dpu)) {}

Backtracer::~Backtracer() = default;

std::vector<SourceFrame> Backtracer::backtrace(uint32_t tasklet, const dpu::Mark* mark) {
  const dpu::Tasklet& state = dpu_.tasklet(tasklet);
  return walker_->walk(dpu_.site_at(state.pc), state.registers, mark);
}

std::string bare_name(std::string_view signature) {
  const std::string text = boost::erase_all_copy(std::string(signature), "(anonymous namespace)::");
  std::string name;
  int depth = 0;
  for (size_t i = 0; i < text.size() && (depth > 0 || text[i] != '(' || name.empty()); ++i) {
    if (text[i] == '<' || text[i] == '(') ++depth;
    if (depth == 0) text[i] == ' ' ? name.clear() : name.push_back(text[i]);
    if (text[i] == '>' || text[i] == ')') --depth;
    if (depth == 0 && name.ends_with("::operator")) {
      return name + text.substr(i + 1, text.find_first_of("( ", i + 2) - i - 1);
    }
  }
  return name;
}

std::string describe(const std::vector<SourceFrame>& frames) {
  constexpr size_t kInnermost = 24;
  constexpr size_t kOutermost = 8;
  std::string text;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (i == kInnermost && frames.size() > kInnermost + kOutermost + 1) {
      i = frames.size() - kOutermost;
      text += fmt::format("\n  ... {} more frames", with_commas(i - kInnermost));
    }
    text += "\n  at " + bare_name(frames[i].function);
    if (!frames[i].file.empty()) text += fmt::format(" ({}:{})", frames[i].file, frames[i].line);
  }
  return text;
}

}  // namespace pimgc::toolchain
