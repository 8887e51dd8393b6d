#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pimgc {

inline constexpr size_t kDefaultFileLimit = size_t{128} << 20;

/// The whole file. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit = kDefaultFileLimit);

/// Throws the InputError that write_file would, so that a long run is not made in vain.
void check_writable(const std::filesystem::path& path);

/// Throws InputError if writing `output` would destroy `input`.
void check_distinct(const std::filesystem::path& output, const std::filesystem::path& input);

/// Replaces the file whole or not at all, also against parallel writers.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// A fresh folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace pimgc
