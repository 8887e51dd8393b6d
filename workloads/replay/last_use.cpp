#include "workloads/replay/last_use.hpp"

#include <unordered_map>

#include "workloads/replay/record_file.hpp"

namespace pimgc::heaps {
namespace {

using Kind = TraceEvent::Kind;

constexpr uint64_t kChunk = 1 << 14;

/// The objects that events after the current one use.
class Future {
 public:
  explicit Future(const std::string& name) : name_(name) {}

  void step_back(TraceEvent& event) {
    event.is_last_use_of_target = note_use(event.target, event);
    event.is_last_use_of_object = note_use(event.object, event);
    if (event.kind == Kind::Store) {
      Use& use = uses_[event.object];
      if (use.store_line == 0 || event.slot >= use.highest_slot) {
        use = {event.line, event.line, event.slot};
      }
    } else if (event.kind == Kind::Allocate) {
      const Use use = uses_.extract(event.object).mapped();
      if (use.store_line != 0 && use.highest_slot >= event.slot) {
        throw InputError("{}: line {}: object {} has no slot {}", name_, use.store_line,
                         event.object, use.highest_slot);
      }
    }
  }

  void check_empty() const {
    if (uses_.empty()) return;
    const auto first = std::ranges::min_element(
        uses_, {}, [](const auto& entry) { return entry.second.first_line; });
    throw InputError("{}: line {}: object {} was never allocated", name_, first->second.first_line,
                     first->first);
  }

 private:
  struct Use {
    uint64_t first_line = 0;
    uint64_t store_line = 0;
    uint32_t highest_slot = 0;
  };

  bool note_use(uint64_t object, const TraceEvent& event) {
    if (object == 0) return false;
    const auto [entry, is_last] = uses_.try_emplace(object);
    entry->second.first_line = event.line;
    return is_last;
  }

  const std::string& name_;
  std::unordered_map<uint64_t, Use> uses_;
};

}  // namespace

void mark_last_uses(const std::string& name, const TraceSource& source, const TraceSink& sink) {
  RecordFile<TraceEvent> events;
  source([&](const TraceEvent& event) { events.append(event); });

  Future future(name);
  for (uint64_t chunk = events.size() / kChunk + 1; chunk-- > 0;) {
    std::vector<TraceEvent> block = events.read(chunk * kChunk, kChunk);
    for (size_t i = block.size(); i-- > 0;) future.step_back(block[i]);
    events.replace(chunk * kChunk, block);
  }
  future.check_empty();

  for (uint64_t first = 0; first < events.size(); first += kChunk) {
    for (const TraceEvent& event : events.read(first, kChunk)) sink(event);
  }
}

}  // namespace pimgc::heaps
