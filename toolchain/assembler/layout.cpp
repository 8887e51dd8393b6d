#include "toolchain/assembler/layout.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "support/bytes.hpp"
#include "support/error.hpp"
#include "toolchain/assembler/expression.hpp"
#include "toolchain/assembler/source.hpp"

namespace pimgc::toolchain {
namespace {

using dpu::Space;

constexpr int64_t kMaxSpaceBytes = int64_t{1} << 27;
constexpr int kMaxDefinitionDepth = 100;
constexpr uint32_t kStackAlignment = 16;
constexpr uint32_t kSmallestStack = 128;
constexpr uint32_t kLargestSharedOutStack = 16 << 10;
/// Nothing lies at WRAM address 0, so that a null pointer points to no variable.
constexpr uint32_t kFirstWramAddress = 8;

Space space_of(const std::string& section_name) {
  if (section_name.starts_with(".text")) return Space::Iram;
  return section_name.starts_with(".mram") ? Space::Mram : Space::Wram;
}

}  // namespace

void Layout::enter(const std::string& section_name) {
  Section*& section = sections_by_name_[section_name];
  if (section == nullptr) {
    const Space space = space_of(section_name);
    const uint32_t alignment = space == Space::Mram ? dpu::kDmaAlignment : 1;
    section = &sections_.emplace_back(Section{section_name, space, alignment});
  }
  current_ = section;
}

void Layout::enter_overlay(const std::string& name, const std::string& pc) {
  const Position outside = here();
  Section* image = current_ = &overlay_sections_.emplace_back(Section{name, Space::Mram});
  define_label(image_symbol(name));
  current_ = &overlay_sections_.emplace_back(
      Section{.name = name, .space = Space::Iram, .overlay = overlays_.size()});
  overlays_.push_back({current_, image, {pc, outside}});
}

void Layout::advance(int64_t size) {
  if (size < 0 || size > kMaxSpaceBytes - current_->size) {
    throw InputError("a size of {} is negative or fits no DPU memory", size);
  }
  current_->size += static_cast<uint32_t>(size);
}

uint32_t Layout::padding_for(int64_t alignment) {
  if (alignment <= 0 || alignment > 65536 ||
      !std::has_single_bit(static_cast<uint64_t>(alignment))) {
    throw InputError("an alignment must be a power of two up to 65536");
  }
  current_->alignment = std::max(current_->alignment, static_cast<uint32_t>(alignment));
  return round_up(current_->size, alignment) - current_->size;
}

void Layout::check_new(const std::string& name) const {
  if (name.empty() || !std::ranges::all_of(name, is_symbol_character)) {
    throw InputError("'{}' is not a name", name);
  }
  if (labels_.contains(name) || constants_.contains(name)) {
    throw InputError("'{}' is defined twice", name);
  }
}

void Layout::define_label(const std::string& name) {
  check_new(name);
  labels_[name] = here();
}

void Layout::define_constant(const std::string& name, const std::string& expression) {
  check_new(name);
  constants_[name] = {expression, here()};
}

void Layout::set_size(const std::string& name, const std::string& expression) {
  sizes_[name] = {expression, here()};
}

void Layout::request_stacks(int64_t count, int64_t bytes_each) {
  if (count < 1 || count > dpu::kMaxTasklets - std::ssize(stack_bytes_)) {
    throw InputError("there are 1 to 24 stacks");
  }
  if (bytes_each != 0 && (bytes_each < kSmallestStack || bytes_each > 1 << 20)) {
    throw InputError("a stack has {} bytes to 1 MiB, not {}", kSmallestStack, bytes_each);
  }
  stack_bytes_.insert(stack_bytes_.end(), count, round_up(bytes_each, kStackAlignment));
}

void Layout::place_sections() {
  std::map<Space, uint32_t> ends = {{Space::Wram, kFirstWramAddress}};
  for (Section& section : sections_) {
    uint32_t& end = ends[section.space];
    section.address = round_up(end, section.alignment);
    end = section.address + section.size;
    if (end > kMaxSpaceBytes) throw InputError("section {} fits no DPU memory", section.name);
    // As GNU ld does, so that C code can walk a section of its own.
    if (!section.name.starts_with('.')) {
      labels_["__start_" + section.name] = {&section, 0};
      labels_["__stop_" + section.name] = {&section, section.size};
    }
  }
}

DataLayout Layout::wram_data() const {
  DataLayout data;
  for (const Section& section : sections_) {
    if (section.space == Space::Wram) data.sections.push_back({section.name, section.size});
  }
  for (const auto& [name, position] : labels_) {
    if (position.section->space == Space::Wram) data.addresses[name] = position.address();
  }
  return data;
}

void Layout::place(const dpu::Machine& machine) {
  for (const auto& [name, value] : overrides_) {
    if (!constants_.contains(name)) throw InputError("there is no '.set {}' to override", name);
  }
  place_sections();
  place_images();
  if (!stack_bytes_.empty()) place_stacks(machine);

  for (const auto& [name, space] :
       {std::pair{"__sys_used_mram_end", Space::Mram}, {"__wram_end", Space::Wram}}) {
    const uint32_t end = round_up(end_of(space), dpu::kDmaAlignment);
    labels_.try_emplace(name, Position{&sections_.emplace_back(Section{name, space, 1, 0, end})});
  }
  placed_ = true;
  for (const auto& [code, image, pc] : overlays_) {
    const int64_t address = evaluate(pc.text, pc.dot);
    if (address < 0 || address + code->size > kMaxInstructions) {
      throw InputError("overlay {} does not fit IRAM at address {}", code->name, address);
    }
    if (address % code->alignment != 0) {
      throw InputError("overlay {} must start at a multiple of {}", code->name, code->alignment);
    }
    code->address = static_cast<uint32_t>(address);
  }
}

void Layout::place_images() {
  for (const OverlayPlace& overlay : overlays_) {
    overlay.image->address = round_up(end_of(Space::Mram), dpu::kDmaAlignment);
    overlay.image->size = overlay.code->size * sizeof(isa::Word);
    sections_.push_back(*overlay.image);
  }
}

void Layout::place_stacks(const dpu::Machine& machine) {
  const uint32_t start = round_up(std::max(end_of(Space::Wram), 1U), kStackAlignment);
  if (const auto sharing = static_cast<uint32_t>(std::ranges::count(stack_bytes_, 0U))) {
    const uint32_t used = std::reduce(stack_bytes_.begin(), stack_bytes_.end(), start);
    const auto left = static_cast<uint32_t>(std::max<uint64_t>(machine.wram_bytes, used) - used);
    std::ranges::replace(stack_bytes_, 0U,
                         std::clamp(left / sharing / kStackAlignment * kStackAlignment,
                                    kSmallestStack, kLargestSharedOutStack));
  }
  current_ = &sections_.emplace_back(Section{".stacks", Space::Wram, 1, 0, start});
  define_label("__stacks");
  for (size_t tasklet = 0; tasklet < stack_bytes_.size(); ++tasklet) {
    define_label(dpu::Stack::symbol_of(tasklet));
    set_size(dpu::Stack::symbol_of(tasklet), std::to_string(stack_bytes_[tasklet]));
    advance(stack_bytes_[tasklet]);
    define_constant(fmt::format("__stack_top_{}", tasklet), std::to_string(here().address()));
  }
  set_size("__stacks", std::to_string(current_->size));
}

int64_t Layout::evaluate(std::string_view expression, Position dot, int depth) const {
  return toolchain::evaluate(expression,
                             [&](std::string_view name) { return value_of(name, dot, depth); });
}

int64_t Layout::value_of(std::string_view name, Position dot, int depth) const {
  for (const auto* values : {&overrides_, &std::as_const(known_constants_)}) {
    if (const auto found = values->find(name); found != values->end()) return found->second;
  }
  if (const auto constant = constants_.find(name); constant != constants_.end()) {
    if (depth > kMaxDefinitionDepth) throw InputError("'{}' is defined by itself", name);
    const int64_t value = evaluate(constant->second.text, constant->second.dot, depth + 1);
    return known_constants_[constant->first] = value;
  }
  if (!placed_) throw InputError("'{}' is not a constant defined above", name);
  if (name == ".") return dot.address();
  const auto label = labels_.find(name);
  if (label == labels_.end()) throw InputError("undefined symbol '{}'", name);
  return label->second.address();
}

uint32_t Layout::end_of(Space space) const {
  uint32_t end = 0;
  for (const Section& section : sections_) {
    if (section.space != space || section.size == 0) continue;
    end = std::max(end, section.address + section.size);
  }
  return end;
}

std::vector<dpu::Symbol> Layout::symbols(std::optional<size_t> overlay) const {
  std::vector<dpu::Symbol> symbols;
  for (const auto& [name, position] : labels_) {
    if (name.starts_with(".L") || position.section->overlay != overlay) continue;
    const auto size = sizes_.find(name);
    const int64_t value = size == sizes_.end() ? 0 : evaluate(size->second.text, size->second.dot);
    symbols.push_back(
        {name, position.section->space, position.address(), static_cast<uint32_t>(value)});
  }
  return symbols;
}

std::vector<dpu::Overlay> Layout::overlays() const {
  std::vector<dpu::Overlay> overlays;
  overlays.reserve(overlays_.size());
  for (const auto& [code, image, pc] : overlays_) {
    overlays.push_back({code->name, code->address, image->address,
                        std::vector<isa::Word>(code->size), symbols(code->overlay)});
  }
  return overlays;
}

}  // namespace pimgc::toolchain
