#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "workloads/import/byte_stream.hpp"

namespace pimgc::heaps {

/// The contents of an HPROF file's first heap dump, as if its segments were one.
class HprofStream {
 public:
  /// Reads up to the start of the dump.
  explicit HprofStream(ByteStream& file);

  /// Call between sub-records.
  bool at_end();

  uint32_t id_bytes() const { return id_bytes_; }
  uint64_t number(uint32_t bytes);
  uint64_t id() { return number(id_bytes_); }
  void skip(uint64_t bytes);
  /// Grows `text` as bytes arrive, so a false length costs no memory.
  void append_to(std::string& text, uint64_t bytes);

  /// From the records before the dump.
  const std::string& class_name(uint64_t class_id);

  [[noreturn]] void fail(std::string_view cause) const { file_.fail(cause); }

 private:
  void read_file_header();
  bool enter_next_segment();
  /// Gives how many bytes of the record it read.
  uint64_t read_name(uint64_t tag, uint64_t length);
  std::string_view take(uint64_t limit);
  uint64_t number_in_file(uint32_t bytes);

  ByteStream& file_;
  std::unordered_map<uint64_t, std::string> texts_;
  std::unordered_map<uint64_t, uint64_t> name_ids_;
  uint32_t id_bytes_ = 0;
  uint64_t left_in_segment_ = 0;
  bool started_ = false;
  bool is_last_segment_ = false;
};

}  // namespace pimgc::heaps
