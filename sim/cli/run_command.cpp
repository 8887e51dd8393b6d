#include <utility>

#include "models/dpu/elf.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/probe_flags.hpp"
#include "sim/cli/program_file.hpp"
#include "sim/cli/run_flags.hpp"
#include "sim/cli/terminal.hpp"
#include "sim/run/result.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pimgc::cli {
namespace {

constexpr const char* kRunUsage =
    R"(Runs a DPU ELF or assembly file from instruction 0 on tasklet 0, until all stop.
The symbols 'wram' and 'mram' are the starts of those memories.

  sim run PROGRAM [--write SYMBOL[+OFFSET]=FILE]... [--read SYMBOL[+OFFSET]:BYTES=FILE]...

Example:
  sim run benchmarks/locked.S -D ITERS=1000 --read wram+256:4=count.bin
)";

/// Part of the DPU's memory, and the file that it comes from or goes to.
struct Transfer {
  dpu::Memory* memory;
  uint64_t address;
  uint64_t bytes;
  std::string file;
};

uint64_t parse_count(const std::string& text) {
  const int64_t number = parse_integer(text).value_or(-1);
  if (number < 0 || number > UINT32_MAX) throw InputError("'{}' is not a number of bytes", text);
  return number;
}

dpu::Symbol find_data(const dpu::Program& program, const std::string& name) {
  if (program.find_symbol(name) == nullptr && (name == "wram" || name == "mram")) {
    return {name, name == "wram" ? dpu::Space::Wram : dpu::Space::Mram};
  }
  const dpu::Symbol& symbol = program.symbol(name);
  if (symbol.space != dpu::Space::Wram && symbol.space != dpu::Space::Mram) {
    throw InputError("'{}' lies in neither WRAM nor MRAM", name);
  }
  return symbol;
}

Transfer locate(dpu::Dpu& dpu, const std::string& place, uint64_t bytes, const std::string& file) {
  const std::vector<std::string> parts = split(place, '+');
  if (parts.empty() || parts.size() > 2) throw InputError("expected SYMBOL or SYMBOL+OFFSET");
  const dpu::Symbol symbol = find_data(dpu.program(), parts[0]);
  const uint64_t offset = parts.size() == 2 ? parse_count(parts[1]) : 0;
  if (symbol.size != 0 && offset + bytes > symbol.size) {
    throw InputError("{} bytes at offset {} overrun '{}', which has {}", bytes, offset, symbol.name,
                     symbol.size);
  }
  dpu::Memory& memory = symbol.space == dpu::Space::Wram ? dpu.wram() : dpu.mram();
  memory.read(symbol.address + offset, bytes);
  return {&memory, symbol.address + offset, bytes, file};
}

/// Calls `handle(left, file)` for each LEFT=FILE given to a flag, and names the flag in its errors.
template <class Handle>
void for_each_transfer(const Arguments& arguments, const std::string& flag, Handle handle) {
  for (const std::string& request : arguments.all(flag)) {
    try {
      const size_t equals = request.find('=');
      if (equals == std::string::npos) throw InputError("it lacks =FILE");
      handle(request.substr(0, equals), request.substr(equals + 1));
    } catch (const InputError& error) {
      throw InputError("--{} {}: {}", flag, request, error.what());
    }
  }
}

dpu::Stop launch_with_progress(dpu::Dpu& dpu) {
  struct Progress : dpu::Observer {
    explicit Progress(const dpu::Dpu& watched) : dpu(watched) {}
    bool needs_executed_counts() const override { return false; }
    void on_progress() override { line.show(dpu.machine().seconds(dpu.now())); }

    const dpu::Dpu& dpu;
    ProgressLine line;
  } progress(dpu);
  return dpu.launch(progress);
}

int run_program(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const MachineConfig config = resolve_machine(settings_of(arguments));
  prepare_run(arguments, config);
  const std::string path = arguments.operand();
  const std::string elf = read_program_file(path, config.machine, arguments.all("define"));
  dpu::Program program = dpu::elf::read(elf, path);
  ProbeFiles files(arguments, config);
  dpu::Dpu dpu(config.machine);
  for (dpu::Tracer* tracer : files.probes().tracers) dpu.attach(*tracer);
  try {
    dpu.load(std::move(program));
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }

  for_each_transfer(arguments, "write", [&](const std::string& place, const std::string& file) {
    const std::string contents = read_file(file, dpu.mram().size());
    const Transfer transfer = locate(dpu, place, contents.size(), file);
    transfer.memory->write(transfer.address, contents);
  });
  std::vector<Transfer> reads;
  for_each_transfer(arguments, "read", [&](const std::string& range, const std::string& file) {
    const std::vector<std::string> parts = split(range, ':');
    if (parts.size() != 2) throw InputError("expected SYMBOL[+OFFSET]:BYTES=FILE");
    check_writable(file);
    check_distinct(file, path);
    reads.push_back(locate(dpu, parts[0], parse_count(parts[1]), file));
  });

  const Ending ending = Ending::of(launch_with_progress(dpu));
  for (const Transfer& read : reads) {
    if (ending.is_ok()) write_file(read.file, read.memory->read(read.address, read.bytes));
  }
  files.save();
  Json result = program_result(dpu, ending, config.resolved, elf);
  add_host_time(result, start);
  return deliver(arguments, result);
}

}  // namespace

Command run_command() {
  return {{kRunUsage,
           with_probe_flags(
               {{"write", "SYMBOL[+OFFSET]=FILE", "Copy a file into the DPU first", true},
                {"read", "SYMBOL[+OFFSET]:BYTES=FILE", "Save memory after a successful run", true},
                {"define,D", "NAME=NUMBER", "Replace the value of a .set in assembly", true},
                kConfigFlag,
                kSetFlag,
                kJsonFlag}),
           "PROGRAM"},
          run_program};
}

}  // namespace pimgc::cli
