#include "tests/helpers/heap_files.hpp"

#include <zlib.h>

#include <random>

#include "support/files.hpp"
#include "tests/helpers/test.hpp"
#include "workloads/import/formats.hpp"

namespace pimgc::test {

Counts counts_in(const std::string& bytes) {
  const TemporaryFolder folder;
  write_file(folder / "heap", bytes);
  const heaps::HeapGraph graph = heaps::read_heap(folder / "heap");
  return {graph.objects.size(), graph.roots.size(), graph.reachable().objects.size(),
          graph.dangling};
}

std::string gzipped(const std::string& bytes) {
  const TemporaryFolder folder;
  gzFile file = gzopen((folder / "file.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_file(folder / "file.gz");
}

void check_mutations(const std::string& bytes) {
  std::mt19937 random(1);
  uint32_t refused = 0;
  for (uint32_t trial = 0; trial < seed_count(500); ++trial) {
    std::string changed = bytes;
    changed[random() % bytes.size()] =
        trial % 2 == 0 ? static_cast<char>(random()) : bytes[random() % bytes.size()];
    if (input_error([&] { counts_in(changed); }) != "(no error)") ++refused;
  }
  CHECK(refused > 0);
}

std::string file_setting(const std::filesystem::path& file) {
  return " \"workload.file=" + file.string() + "\" ";
}

}  // namespace pimgc::test
