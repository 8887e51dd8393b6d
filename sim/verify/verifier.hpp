// Checks each collection against a copy of the heap from just before it, and checks that nothing
// but the mutators changes an object in between.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "sim/verify/graph_match.hpp"
#include "sim/verify/heap_copy.hpp"
#include "sim/verify/mutator_log.hpp"
#include "sim/verify/write_log.hpp"

namespace pimgc {

/// What a collector has said of the garbage that it condemns. gc/contract/collection.hpp explains
/// each.
enum class Promised : uint8_t { Nothing, Reports, ReportsSurvivors, Exact, Compact };

/// What the verifier can learn of the mutators. Hardware shows none of it.
struct Witness {
  /// The records of one heap's tasklets, since the last call for that heap.
  std::function<RecordsByTasklet(uint32_t heap)> take_records;
  /// Whether the workload writes MRAM by DMAs of its own, which leave no record.
  std::function<bool()> workload_writes_directly;
};

struct Findings {
  Census live;            ///< The condemned objects that strong roots reach.
  uint64_t promoted = 0;  ///< Those that left the nursery, or with no nursery, those that were new.
  std::optional<uint64_t> floating_bytes;
};

/// It only ever traces, so the heap need not be walkable. The written blocks of MRAM reveal every
/// old slot that points to a young object, so a minor collection costs what changed, and a store
/// that the collector's barrier missed is still seen. Every member throws HeapError.
class Verifier {
 public:
  /// `witness` may be null. The heap must hold what the first kernel is to find.
  Verifier(const HeapMap& map, uint32_t heap, const dpu::Memory& wram, WriteLog& writes,
           const Witness* witness);

  /// Checks the allocations so far. It may be called at any time.
  void read_records();
  /// Call whenever all the heap's mutators have stopped. It checks what happened since they last
  /// did.
  void catch_up();
  /// The same, for a DPU that now stands still. It gives back the memory of the heap's copy.
  void rest();
  /// Checks all that happened since `catch_up` or the last call as one collection.
  Findings check_collection(Condemned condemned, Promised promised);

  /// Around a mutator's collection of its own young objects, while the others run.
  void begin_private_collection(uint32_t mutator);
  Findings end_private_collection(uint32_t mutator);

  /// After another actor's visit to a private heap, which must leave every bit as it was.
  void check_visit();
  /// Call when a mutator has made a message's copy, which is one allocation of many objects.
  void note_copy(uint32_t mutator);
  void check_reference(uint32_t mutator, gc::Ref ref);

  /// The bytes of the objects in MRAM: live, not yet found dead, or floating until they are
  /// reported.
  uint64_t old_bytes() const { return index_.old_bytes() + padding_bytes_ + log_.floating_bytes(); }
  /// No object lies above this.
  uint32_t old_end() const { return index_.old_end(); }

 private:
  struct PrivateCollection {
    explicit PrivateCollection(size_t wram_bytes) : wram("WRAM", wram_bytes) {}

    dpu::Memory wram;
    std::vector<SlotBefore> strong;
    std::vector<SlotBefore> weak;
  };

  void catch_up_with_mram();
  void find_objects_by_tracing();
  void check_only_mutators_wrote(uint32_t block);
  void note_recent_slots(uint32_t block);
  void tidy_recent_slots();
  bool is_recent(gc::Ref ref) const;
  bool is_weak_handle(uint32_t address) const;
  bool is_object_word(uint32_t address) const;

  void check_uncondemned(const GraphMatch& match, uint32_t block) const;
  void check_no_garbage(const GraphMatch& match) const;
  std::optional<uint64_t> count_floating(const GraphMatch& match, Promised promised);
  Findings count_survivors(const GraphMatch& match) const;
  void forget_condemned(Condemned condemned);
  void add_survivors(const GraphMatch& match, const HeapView& before, ObjectIndex::State state);
  void check_owner(uint32_t mutator, gc::Ref ref) const;

  const HeapMap& map_;
  uint32_t heap_;
  const dpu::Memory& wram_;
  WriteLog& writes_;
  const Witness* witness_;
  HeapView live_;
  HeapCopy copy_;
  ObjectIndex index_;
  MutatorLog log_;
  bool sees_all_stores_;
  uint64_t padding_bytes_ = 0;
  /// Takes in every slot in MRAM that points to a young or new object, but for those of new objects
  /// where there is no nursery.
  std::vector<uint32_t> recent_slots_;
  std::array<std::unique_ptr<PrivateCollection>, dpu::kMaxTasklets> private_;
  bool has_private_nurseries_ = false;
};

}  // namespace pimgc
