#include "workloads/import/formats.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/import/byte_stream.hpp"
#include "workloads/import/hprof.hpp"
#include "workloads/import/trace_graph.hpp"
#include "workloads/import/v8_snapshot.hpp"

namespace pimgc::heaps {

Format format_of(const std::filesystem::path& path) {
  if (std::filesystem::is_other(path)) {
    throw InputError("{}: it is read twice, so it must be a file and no pipe", path.string());
  }
  ByteStream file(path);
  file.skip_byte_order_mark();
  const std::string_view start = trim(file.peek(1 << 16));
  if (start.empty()) file.fail("the file is empty");
  if (start.starts_with("JAVA PROF")) return Format::Hprof;
  if (start.starts_with('{')) return Format::V8;
  if (start.substr(0, 32).find("portable heap dump") != std::string_view::npos) {
    file.fail(
        "this is OpenJ9's PHD format, which omits the roots. Run the program on a HotSpot JVM and "
        "make an HPROF with 'jcmd PID GC.heap_dump -all FILE'");
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    file.fail("the file is UTF-16; save it as UTF-8");
  }
  if (start.find('\0') != std::string_view::npos) {
    file.fail("this is no HPROF file, V8 heap snapshot or GarCoSim trace");
  }
  return Format::Trace;
}

HeapGraph read_heap(const std::filesystem::path& path) {
  switch (format_of(path)) {
    case Format::Hprof: return read_hprof(path);
    case Format::V8: return read_v8_snapshot(path);
    default: return read_trace_graph(path);
  }
}

}  // namespace pimgc::heaps
