#include "workloads/import/hprof_stream.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "workloads/import/heap_graph.hpp"

namespace pimgc::heaps {
namespace {

constexpr uint64_t kText = 0x01;
constexpr uint64_t kLoadClass = 0x02;
constexpr uint64_t kHeapDump = 0x0c;
constexpr uint64_t kHeapDumpSegment = 0x1c;
constexpr uint64_t kHeapDumpEnd = 0x2c;

}  // namespace

HprofStream::HprofStream(ByteStream& file) : file_(file) {
  read_file_header();
  enter_next_segment();
}

void HprofStream::read_file_header() {
  const std::string_view start = file_.peek(32);
  if (!start.starts_with("JAVA PROFILE 1.0")) {
    fail("not an HPROF file; make one with 'jcmd PID GC.heap_dump -all FILE'");
  }
  while (number_in_file(1) != 0) {
  }
  id_bytes_ = static_cast<uint32_t>(number_in_file(4));
  if (id_bytes_ != 4 && id_bytes_ != 8) fail(fmt::format("ids of {} bytes, not 4 or 8", id_bytes_));
  number_in_file(8);  // The time of the dump.
}

bool HprofStream::enter_next_segment() {
  while (!is_last_segment_) {
    if (file_.at_end()) {
      fail(started_ ? "the heap dump has no end record; the file is truncated"
                    : "the file ends before any heap dump");
    }
    const uint64_t tag = number_in_file(1);
    number_in_file(4);  // The time of the record.
    uint64_t length = number_in_file(4);
    is_last_segment_ = tag == kHeapDump || (started_ && tag == kHeapDumpEnd);
    if (tag == kHeapDump || tag == kHeapDumpSegment) {
      started_ = true;
      left_in_segment_ = length;
      if (length > 0) return true;
    }
    length -= read_name(tag, length);
    while (length > 0) length -= file_.take(length).size();
  }
  return false;
}

uint64_t HprofStream::read_name(uint64_t tag, uint64_t length) {
  const uint64_t start = file_.offset();
  if (tag == kText && length >= id_bytes_) {
    std::string& text = texts_[number_in_file(id_bytes_)] = "";
    const uint64_t kept = std::min<uint64_t>(length - id_bytes_, HeapGraph::kMaxNameLength);
    while (text.size() < kept) text += file_.take(kept - text.size());
  } else if (tag == kLoadClass && length == 8 + 2 * id_bytes_) {
    number_in_file(4);  // Its serial number, and below that of a stack trace.
    const uint64_t class_id = number_in_file(id_bytes_);
    number_in_file(4);
    name_ids_[class_id] = number_in_file(id_bytes_);
  }
  return file_.offset() - start;
}

const std::string& HprofStream::class_name(uint64_t class_id) {
  return texts_[name_ids_[class_id]];
}

bool HprofStream::at_end() { return left_in_segment_ == 0 && !enter_next_segment(); }

std::string_view HprofStream::take(uint64_t limit) {
  if (at_end()) fail("the heap dump ends in the middle of a record");
  const std::string_view bytes = file_.take(std::min(limit, left_in_segment_));
  left_in_segment_ -= bytes.size();
  return bytes;
}

uint64_t HprofStream::number(uint32_t bytes) {
  uint64_t value = 0;
  while (bytes > 0) {
    for (const char byte : take(bytes)) {
      value = value << 8 | static_cast<uint8_t>(byte);
      --bytes;
    }
  }
  return value;
}

uint64_t HprofStream::number_in_file(uint32_t bytes) {
  uint64_t value = 0;
  for (; bytes > 0; --bytes) value = value << 8 | static_cast<uint8_t>(file_.take(1)[0]);
  return value;
}

void HprofStream::skip(uint64_t bytes) {
  while (bytes > 0) bytes -= take(bytes).size();
}

void HprofStream::append_to(std::string& text, uint64_t bytes) {
  for (const uint64_t size = text.size() + bytes; text.size() < size;) {
    text += take(size - text.size());
  }
}

}  // namespace pimgc::heaps
