#include "workloads/import/byte_stream.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace pimgc::heaps {

ByteStream::ByteStream(const std::filesystem::path& path)
    : name_(path), file_(gzopen(path.c_str(), "rb"), gzclose), buffer_(size_t{1} << 18) {
  if (!file_) throw InputError("{}: cannot read: {}", name_, std::strerror(errno));
}

std::string_view ByteStream::peek(uint64_t limit) {
  if (unread_.empty()) refill();
  return unread_.substr(0, limit);
}

std::string_view ByteStream::take(uint64_t limit) {
  const std::string_view bytes = peek(limit);
  if (bytes.empty()) fail("the file ends in the middle of a record; it is truncated");
  unread_.remove_prefix(bytes.size());
  offset_ += bytes.size();
  return bytes;
}

void ByteStream::skip_byte_order_mark() {
  if (peek(3) == "\xef\xbb\xbf") take(3);
}

void ByteStream::read_line(std::string& line, size_t limit) {
  line.clear();
  const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
  while (!at_end() && !ends_line(unread_[0])) {
    line += take(std::ranges::find_if(unread_, ends_line) - unread_.begin());
    if (line.size() > limit) fail(fmt::format("a line is longer than {} bytes", limit));
  }
  if (peek(1) == "\r") take(1);
  if (peek(1) == "\n") take(1);
}

void ByteStream::fail(std::string_view cause) const {
  throw InputError("{}: offset {}: {}", name_, offset_, cause);
}

void ByteStream::refill() {
  const int count = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (count <= 0 && error == Z_ERRNO) fail(fmt::format("cannot read: {}", std::strerror(errno)));
  if (count <= 0 && error != Z_OK) {
    fail(error == Z_BUF_ERROR ? "the gzip stream is truncated" : "the gzip stream is damaged");
  }
  unread_ = {buffer_.data(), static_cast<size_t>(count)};
}

}  // namespace pimgc::heaps
