#include "sim/cli/program_file.hpp"

#include <filesystem>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/elf_writer.hpp"

namespace pimgc::cli {

std::string read_program_file(const std::string& path, const dpu::Machine& machine,
                              const std::vector<std::string>& definitions) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension != ".s" && extension != ".asm") {
    if (!definitions.empty()) throw InputError("{}: only assembly takes --define", path);
    return read_file(path);
  }
  toolchain::AssemblyOptions options{.name = path, .machine = machine};
  for (const std::string& definition : definitions) {
    const std::vector<std::string> parts = split(definition, '=');
    const auto value = parts.size() == 2 ? parse_integer(parts[1]) : std::nullopt;
    if (!value) throw InputError("--define {}: expected NAME=NUMBER", definition);
    options.constants[parts[0]] = *value;
  }
  return toolchain::write_elf(toolchain::assemble(read_file(path), options));
}

}  // namespace pimgc::cli
