#include "sim/probe/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "support/text.hpp"
#include "toolchain/code_map.hpp"

namespace pimgc {
namespace {

/// A program that calls and never returns must not fill the host's memory.
constexpr size_t kMaxDepth = 1000;

}  // namespace

void Profile::on_load(const dpu::Program& program) {
  image_ = &images_[program.code];
  if (!image_->sites.empty()) return;
  std::map<dpu::Site, std::string> lines;
  for (const auto& [site, mark] : program.marks_by_site()) {
    if (mark->kind == "line") lines[site] = mark->name;
  }
  std::string line;
  // The last site stands for code that `ldmai` loads from outside the program.
  for (dpu::Site site = 0; site <= program.sites(); ++site) {
    const dpu::Symbol* function = program.function_at(site);
    const auto [entry, is_new] = image_->functions.try_emplace(function);
    if (is_new) entry->second = function == nullptr ? "?" : function->readable_name();
    if (site == 0 || image_->sites.back().function != &entry->second) line = entry->second;
    if (lines.contains(site)) line = lines[site];
    image_->sites.push_back({&entry->second, line});
  }
}

void Profile::on_issue(const dpu::Issue& issue) {
  Thread& thread = image_->threads[issue.tasklet];
  const bool was_booted = std::exchange(thread.next_pc, issue.next_pc) != issue.pc;
  if (was_booted) thread.suspended = std::exchange(thread.frames, {});
  Site& site = image_->sites[issue.site];
  Node& caller = thread.frames.empty() ? root_ : *thread.frames.back().caller;
  Node& node = caller.callees[site.function];
  (thread.site == nullptr ? site : *thread.site).cost.cycles += issue.start - issue.idle_since;
  (thread.node == nullptr ? node : *thread.node).cycles += issue.start - issue.idle_since;
  thread.site = &site;
  thread.node = &node;

  site.cost.cycles += issue.end - issue.start;
  node.cycles += issue.end - issue.start;
  ++(issue.spins ? site.cost.spun : site.cost.issued);
  if (issue.dma_bytes > 0) {
    ++site.cost.dmas;
    site.cost.dma_wait += issue.ready_at - issue.start;
  }
  if (issue.instruction.op == isa::Op::Call) follow_call(issue, thread);
  thread.has_linked = toolchain::links_next_jump(issue.instruction, issue.pc);
}

void Profile::follow_call(const dpu::Issue& issue, Thread& thread) {
  std::vector<Frame>& frames = thread.frames;
  if (isa::registers_written(issue.instruction) != 0 || thread.has_linked) {
    if (frames.size() < kMaxDepth) frames.push_back({issue.pc + 1, thread.node});
    return;
  }
  if (issue.instruction.ra == isa::kZero) return;
  // The pager returns to just before its return address.
  const uint32_t address = issue.next_pc - issue.instruction.immediate;
  if (!unwind(frames, address) && unwind(thread.suspended, address)) {
    frames = std::exchange(thread.suspended, {});
  }
}

bool Profile::unwind(std::vector<Frame>& frames, uint32_t return_pc) {
  const auto left = std::ranges::find(frames.rbegin(), frames.rend(), return_pc, &Frame::return_pc);
  if (left == frames.rend()) return false;
  frames.erase(std::prev(left.base()), frames.end());
  return true;
}

std::string Profile::table(const char* title, std::string (*name_of)(const Site&)) const {
  std::map<std::string, Cost> by_name;
  dpu::Cycles total = 0;
  for (const auto& [code, image] : images_) {
    for (const Site& site : image.sites) {
      if (site.cost.cycles == 0) continue;
      Cost& sum = by_name[name_of(site)];
      sum = {sum.cycles + site.cost.cycles, sum.issued + site.cost.issued,
             sum.spun + site.cost.spun, sum.dmas + site.cost.dmas,
             sum.dma_wait + site.cost.dma_wait};
      total += site.cost.cycles;
    }
  }
  std::multimap<dpu::Cycles, std::string, std::greater<>> rows;
  for (const auto& [name, cost] : by_name) {
    const double share = 100.0 * static_cast<double>(cost.cycles) / static_cast<double>(total);
    rows.emplace(cost.cycles, fmt::format("{:>15}{:>6.1f}%{:>14}{:>14}{:>12}{:>15}  {}\n",
                                          with_commas(cost.cycles), share, with_commas(cost.issued),
                                          with_commas(cost.spun), with_commas(cost.dmas),
                                          with_commas(cost.dma_wait), name));
  }
  std::string text = fmt::format("{:>15}{:>7}{:>14}{:>14}{:>12}{:>15}  {}\n", "cycles", "share",
                                 "issued", "spun", "DMAs", "DMA wait", title);
  for (const auto& [cycles, row] : rows) text += row;
  return text;
}

std::string Profile::report() const {
  return table("function", [](const Site& site) { return *site.function; }) + '\n' +
         table("line, in function", [](const Site& site) {
           return site.line == *site.function ? site.line : site.line + "  " + *site.function;
         });
}

void Profile::fold(const Node& node, const std::string& path,
                   std::map<std::string, dpu::Cycles>& stacks) {
  for (const auto& [function, callee] : node.callees) {
    stacks[path + *function] += callee.cycles;
    fold(callee, path + *function + ';', stacks);
  }
}

std::string Profile::folded_stacks() const {
  std::map<std::string, dpu::Cycles> stacks;
  fold(root_, "", stacks);
  std::string text;
  for (const auto& [stack, cycles] : stacks) text += fmt::format("{} {}\n", stack, cycles);
  return text;
}

}  // namespace pimgc
