#include "support/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

#include "support/error.hpp"

namespace pimgc {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error = errno) {
  throw InputError("{}: cannot {}: {}", path.string(), action, std::strerror(error));
}

/// A pipe or a device, which must be written in place because renaming would replace it.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool write_in_place(const fs::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  return file.good();
}

}  // namespace

std::string read_file(const fs::path& path, size_t limit) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("read", path);
  std::string contents;
  std::array<char, 16384> block{};
  while (file) {
    file.read(block.data(), block.size());
    contents.append(block.data(), static_cast<size_t>(file.gcount()));
    if (contents.size() > limit) {
      throw InputError("{}: larger than the limit of {} bytes", path.string(), limit);
    }
  }
  if (file.bad()) fail("read", path);
  return contents;
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::current_path() / path, error);
  if (error) fail("write", path, error.value());
  if (fs::is_directory(target)) fail("write", path, EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) fail("write", path);
}

void check_distinct(const fs::path& output, const fs::path& input) {
  std::error_code either_is_absent;
  if (fs::equivalent(output, input, either_is_absent)) {
    throw InputError("{}: this is also an input, so it is not overwritten", output.string());
  }
}

void write_file(const fs::path& path, std::string_view contents) {
  check_writable(path);
  if (is_stream(path)) {
    if (!write_in_place(path, contents)) fail("write", path);
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::current_path() / path);
  const fs::path partial =
      target.parent_path() / fmt::format(".pimgc-{}-{:x}", getpid(), std::random_device()());
  if (!write_in_place(partial, contents) || std::rename(partial.c_str(), target.c_str()) != 0) {
    const int error = errno;
    unlink(partial.c_str());
    fail("write", path, error);
  }
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "pimgc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace pimgc
