
#include "sim/sweep/grid.hpp"
#include "sim/sweep/minimum_heap.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/helpers/simulation.hpp"

namespace pimgc::test {
namespace {

std::vector<std::string> labels_of(const std::string& axes) {
  const sweep::Grid grid(Json::parse(R"({"axes": )" + axes + "}"), "sweep.json");
  std::vector<std::string> labels;
  labels.reserve(grid.size());
  for (size_t index = 0; index < grid.size(); ++index) labels.push_back(grid[index].label());
  return labels;
}

struct Sweep {
  explicit Sweep(const std::string& axes) { describe(axes); }

  void describe(const std::string& axes) const {
    write_file(folder / "sweep.json",
               R"({"base": {"workload": {"name": "list", "nodes": 500}}, "axes": )" + axes + "}");
  }
  ProcessResult run(std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"sweep", folder / "sweep.json", "--out", folder / "out"});
    return sim(more);
  }
  std::string file(const std::string& name) const { return read_file(folder / "out" / name); }
  std::vector<Json> rows() const {
    std::vector<Json> parsed;
    for (const std::string& line : split(trim(file("results.jsonl")), '\n')) {
      parsed.push_back(Json::parse(line));
    }
    return parsed;
  }

  TemporaryFolder folder;
};

}  // namespace

TEST_CASE("axes multiply, and may be lists, ranges or named variants") {
  using Labels = std::vector<std::string>;
  CHECK(labels_of(R"({"a": ["x", "y"], "b": {"from": 1, "to": 2}})") ==
        Labels{"a=x b=1", "a=x b=2", "a=y b=1", "a=y b=2"});
  CHECK(labels_of(R"({"a": {"from": 0.1, "to": 0.3, "step": 0.1}})") ==
        Labels{"a=0.1", "a=0.2", "a=0.3"});
  CHECK(labels_of(R"({"a": {"from": "1KiB", "to": "5KiB", "factor": 2}})") ==
        Labels{"a=1024", "a=2048", "a=4096"});
  CHECK(labels_of(R"({"kind": {"plain": {}, "other": {"seed": 2}}})") ==
        Labels{"kind=plain", "kind=other"});
}

TEST_CASE("a sweep has a row for each point, which is the result of that run alone") {
  const Sweep sweep(R"({"collector.name": ["giy", "none"], "heap.old": [4096, "1MiB"]})");
  REQUIRE(sweep.run().status == 0);
  const std::vector<Json> rows = sweep.rows();
  REQUIRE(rows.size() == 4);
  CHECK(rows[0]["status"] == "out_of_memory");
  CHECK(rows[1]["cycles"] == run("workload.name=list workload.nodes=500 heap.old=1MiB")["cycles"]);
  const std::vector<std::string> lines = split(trim(sweep.file("results.csv")), '\n');
  REQUIRE(lines.size() == 5);
  CHECK_THAT(lines[0], has("point,axes.collector.name,") && has(",dma.by_phase.minor.writes,"));
  CHECK(lines[4].starts_with("3,none,1MiB,1,ok,"));
}

TEST_CASE("a sweep reruns only what is missing, damaged or changed") {
  const Sweep sweep(R"({"collector.source": ["my.hpp"], "seed": [1, 2, 3]})");
  std::string source = read_file(source_path("examples/peeking_gc.hpp"));
  write_file(sweep.folder / "my.hpp", "#include \"inner.hpp\"\n");
  write_file(sweep.folder / "inner.hpp", source);
  CHECK_THAT(sweep.run().output, has("3 run now"));
  CHECK_THAT(sweep.run().output, has("0 run now"));
  write_file(*std::filesystem::directory_iterator(sweep.folder / "out/points"), "{\"finger");
  CHECK_THAT(sweep.run().output, has("1 run now"));
  sweep.describe(R"({"collector.source": ["my.hpp"], "seed": [4, 3]})");
  CHECK_THAT(sweep.run().output, has("1 run now"));
  CHECK(sweep.rows().size() == 2);
  write_file(sweep.folder / "inner.hpp",
             source.replace(source.find("bytes <= sizeof"), 8, "bytes >="));
  CHECK_THAT(sweep.run().output, has("2 run now"));
  // This changes no kernel, but it is a fact that the host plans the heap by.
  write_file(sweep.folder / "inner.hpp",
             source.insert(source.find("\"summary\""), R"("table_share": 0.1,)"));
  CHECK_THAT(sweep.run().output, has("2 run now"));
}

TEST_CASE("a sweep that is killed again and again ends with every point once") {
  const Sweep sweep(R"({"seed": {"from": 1, "to": 60}})");
  for (const char* seconds : {"0.1", "0.15", "0.2", "0.25"}) {
    run_process({"timeout", "-s", "KILL", seconds, PIMGC_SIM, "sweep", sweep.folder / "sweep.json",
                 "--out", sweep.folder / "out"});
  }
  REQUIRE(sweep.run().status == 0);
  const std::vector<Json> rows = sweep.rows();
  REQUIRE(rows.size() == 60);
  for (size_t i = 0; i < rows.size(); ++i) CHECK(rows[i]["config"]["seed"] == i + 1);
}

TEST_CASE("shards share the points out, counted from 0 or from 1") {
  const Sweep sweep(R"({"seed": {"from": 1, "to": 7}})");
  const std::vector<std::string> shards = GENERATE(std::vector<std::string>{"0/3", "1/3", "2/3"},
                                                   std::vector<std::string>{"3/3", "2/3", "1/3"});
  size_t rows = 1;
  for (const std::string& shard : shards) {
    REQUIRE(sweep.run({"--shard", shard}).status == 0);
    CHECK(sweep.rows().size() == (rows += 2));
  }
  CHECK_THAT(sweep.run().output, has("0 run now"));
}

TEST_CASE("the minimum heap is the live data, and a sweep's heaps can be multiples of it") {
  const std::string list = "workload.name=list workload.nodes=100 collector.name=";
  CHECK(sweep::minimum_heap(resolve(settings_of(list + "mark-compact"))) == 1600);
  CHECK(sweep::minimum_heap(resolve(settings_of(list + "cheney"))) == 3200);
  const Sweep sweep(
      R"({"workload.nodes": [100], "collector.name": ["cheney"], "heap.old": ["1.5x", "2x"]})");
  REQUIRE(sweep.run().status == 0);
  CHECK(sweep.rows().at(0)["status"] == "out_of_memory");
  CHECK(sweep.rows().at(1)["config"]["heap"]["old"] == 3200);
}

TEST_CASE("a point whose kernel does not fit is a row, and the sweep exits 1") {
  const Sweep sweep(R"({"heap.young": ["8KiB", "63KiB"]})");
  CHECK(sweep.run().status == 1);
  CHECK(sweep.rows().at(0)["status"] == "ok");
  CHECK(sweep.rows().at(1)["status"] == "refused");
}

TEST_CASE("a bad sweep exits 2 before any run, and leaves earlier results as they were") {
  const Sweep sweep(R"({"seed": [1]})");
  REQUIRE(sweep.run().status == 0);
  const std::string before = sweep.file("results.csv");
  for (const auto& [axes, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"tasklets": [1, 25]})", "at tasklets=25"},
           {R"({"taskets": [1]})", "did you mean 'tasklets'"},
           {R"({"seed": []})", "no values"},
           {R"({"seed": [1, 1]})", "has 1 twice"},
           {R"({"seed": {"from": 2, "to": 1}})", "does not rise"},
           {R"({"seed": {"from": 0, "to": 1e15}})", "at most 1,000,000 points"},
           {R"({"heap.old": ["-1x"]})", "not a multiple"},
           {R"({"workload.name": ["snapshot"], "workload.file": ["absent"]})", "absent"},
           {"[", "not valid"}}) {
    sweep.describe(axes);
    const ProcessResult result = sweep.run();
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, has(cause));
  }
  CHECK(sweep.file("results.csv") == before);
}

TEST_CASE("text in a CSV cell stays text") {
  CHECK(csv_text("giy") == "giy");
  CHECK(csv_text("a,\"b\"\n") == "\"a,\"\"b\"\"\n\"");
  for (const std::string formula : {"=1+1", "+1", "-1", "@x", " =1"}) {
    CHECK(csv_text(formula) == "'" + formula);
  }
}

}  // namespace pimgc::test
