// Checks each collection against a copy of the heap from just before it.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/heap/graph_match.hpp"
#include "sim/heap/write_log.hpp"

namespace pimgc {

/// The copy is kept up to date from the blocks of MRAM that were written, and the same blocks
/// reveal every old slot that points into the nursery. So a minor collection costs what changed,
/// and a store that the collector's barrier missed is still seen.
class Verifier {
 public:
  Verifier(const HeapMap& map, uint32_t heap, const dpu::Memory& wram, WriteLog& writes);

  /// These throw HeapError.
  void before_collection(bool is_major);
  void after_collection();

  /// Around another actor's visit to a private heap, which must leave every bit as it was.
  void before_visit();
  void after_visit();

 private:
  void check_major();
  void check_minor(const std::vector<uint32_t>& written_blocks);
  void check_unchanged(const GraphMatch& match, uint32_t block, uint32_t old_top) const;
  void update_copy(const std::vector<uint32_t>& written_blocks);
  void find_young_references(const std::vector<uint32_t>& written_blocks);
  bool is_handle(uint32_t address) const;
  bool is_weak_handle(uint32_t address) const;

  const HeapMap& map_;
  uint32_t heap_;
  const dpu::Memory& wram_;
  WriteLog& writes_;
  dpu::Memory wram_copy_;
  dpu::Memory mram_copy_;
  HeapView live_;
  HeapView copy_;

  bool is_major_ = false;
  ObjectIndex young_;
  ObjectIndex old_;
  /// The MRAM slots that point into the nursery, weak handles among them, in order.
  std::vector<uint32_t> young_references_;
};

}  // namespace pimgc
