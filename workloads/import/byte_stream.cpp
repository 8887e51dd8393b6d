#include "workloads/import/byte_stream.hpp"

#include <zlib.h>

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
