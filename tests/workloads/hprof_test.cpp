#include "workloads/import/hprof.hpp"

#include <zlib.h>

#include <random>

#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/hprof_writer.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

using Counts = std::vector<uint64_t>;

Counts counts_of(const heaps::HeapGraph& graph) {
  return {graph.objects.size(), graph.roots.size(), graph.count_reachable(), graph.dangling};
}

heaps::HeapGraph read(const std::string& bytes) {
  const TemporaryFolder folder;
  write_file(folder / "heap.hprof", bytes);
  return heaps::read_hprof(folder / "heap.hprof");
}

std::string gzipped(const std::string& bytes) {
  const TemporaryFolder folder;
  gzFile file = gzopen((folder / "file.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_file(folder / "file.gz");
}

HprofWriter odd_dump(uint32_t id_bytes) {
  HprofWriter dump(id_bytes);
  dump.instance(10, 2, {{11}, {12, 99}});  // Before its classes, and with a dangling id.
  dump.define_class(2, 1, 1);
  dump.define_class(1, 0, 2, {13});
  dump.object_array(11, {10, 0});
  dump.long_array(12, 3);
  dump.long_array(13, 3, true);
  dump.long_array(14, 0);
  for (const uint64_t id : {10, 10, 1, 98}) dump.root(id);
  dump.root(14, 0x90);
  return dump;
}

}  // namespace

TEST_CASE("an HPROF file gives the same graph however it is cut and packed") {
  const HprofWriter dump = odd_dump(GENERATE(4, 8));
  const Counts expected = {7, 2, 5, 1};
  CHECK(counts_of(read(dump.file())) == expected);
  CHECK(counts_of(read(dump.file(7))) == expected);
  CHECK(counts_of(read(dump.file() + dump.file().substr(31))) == expected);
  CHECK(counts_of(read(gzipped(dump.file().substr(0, 99)) + gzipped(dump.file().substr(99)))) ==
        expected);
}

TEST_CASE("an HPROF file cut anywhere is refused with its name and the offset") {
  const std::string whole =
      GENERATE(odd_dump(4).file(), odd_dump(8).file(50), gzipped(odd_dump(8).file()));
  for (size_t size = 0; size < whole.size(); ++size) {
    INFO(size);
    CHECK_THAT(input_error([&] { read(whole.substr(0, size)); }), has("heap.hprof: offset "));
  }
}

TEST_CASE("a damaged HPROF file is read or refused, and never crashes the reader") {
  std::mt19937 random(1);
  uint32_t refused = 0;
  for (uint32_t trial = 0; trial < seed_count(500); ++trial) {
    std::string bytes = odd_dump(4).file(100);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    if (input_error([&] { counts_of(read(bytes)); }) != "(no error)") ++refused;
  }
  CHECK(refused > 0);
}

TEST_CASE("a dump that cannot fit is refused with the size that it needs") {
  const TemporaryFolder folder;
  HprofWriter dump;
  dump.long_array(1, 1U << 31, true);
  write_file(folder / "huge.hprof", dump.file());
  const std::string settings =
      "workload.name=snapshot \"workload.file=" + (folder / "huge.hprof").string() + '"';
  CHECK_THAT(input_error([&] { run(settings); }), has("17,179,869,192 bytes"));
}

TEST_CASE("a collection of a dump leaves exactly what its roots reach") {
  const TemporaryFolder folder;
  write_file(folder / "heap.hprof", sample_hprof());
  const Json result = run_verified(
      "workload.name=snapshot \"workload.file=" + (folder / "heap.hprof").string() + '"');
  CHECK(result["objects"]["allocated"] == kSampleObjects);
  CHECK(result["objects"]["live"] == kSampleReachable);
}

TEST_CASE("real HPROF files have their known counts") {
  if (skip_without(shared_path("heaps/expected.csv"))) return;
  for (const std::string& line : split(read_file(shared_path("heaps/expected.csv")), '\n')) {
    if (!line.starts_with("hprof/")) continue;
    const std::vector<std::string> cells = split(line, ',');
    INFO(cells[0]);
    Counts expected;
    for (size_t i = 1; i <= 4; ++i) expected.push_back(std::stoull(cells[i]));
    CHECK(counts_of(heaps::read_hprof(shared_path("heaps/" + cells[0]))) == expected);
  }
}

}  // namespace pimgc::test
