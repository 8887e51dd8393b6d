#include "toolchain/compiler.hpp"

#include <utility>

#include "support/error.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/elf_writer.hpp"

namespace pimgc::toolchain {

Compilation compile(const std::filesystem::path& source, const CompileOptions& options) {
  std::vector<std::string> arguments = target_arguments(source.extension() != ".c");
  arguments.insert(arguments.end(), options.clang_arguments.begin(), options.clang_arguments.end());
  ClangOutput output = run_clang(source, arguments);
  try {
    const dpu::Program program = assemble(lower(output.assembly, options.lowering),
                                          {.name = "DPU assembly", .machine = options.machine});
    return {write_elf(program), std::move(output.warnings), std::move(output.files_read)};
  } catch (const InputError& error) {
    const bool is_undefined = std::string_view(error.what()).find("undefined") != std::string::npos;
    throw InputError("{}: {}{}", source.filename().string(), error.what(),
                     is_undefined ? " (a DPU program is one source, with no C library, atomics or "
                                    "floating point)"
                                  : "");
  }
}

}  // namespace pimgc::toolchain
