#include "toolchain/clang.hpp"

#include <unistd.h>

#include <cstdlib>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pimgc::toolchain {
namespace fs = std::filesystem;
namespace {

constexpr int kBaselineVersion = 19;
constexpr int kOldestVersion = 15;  // clang 14 silently ignores -ffixed-xN.
constexpr int kNewestVersion = 30;

fs::path search_path(const std::string& name) {
  if (name.find('/') != std::string::npos) return access(name.c_str(), X_OK) == 0 ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split(folders == nullptr ? "" : folders, ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return {};
}

/// The files after the colon of a Make rule.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files = {""};
  for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view two = rule.substr(i, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      files.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || two == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

void check_version(const std::string& assembly, const fs::path& clang) {
  constexpr std::string_view kLead = "clang version ";
  const size_t lead = assembly.rfind(kLead);
  if (lead == std::string::npos) return;
  const size_t start = lead + kLead.size();
  const auto version = parse_integer(assembly.substr(start, assembly.find('.', start) - start));
  if (version && *version < kOldestVersion) {
    throw InputError("{} is clang {}, and kernels need {} or later: install clang-{}",
                     clang.string(), *version, kOldestVersion, kBaselineVersion);
  }
}

}  // namespace

fs::path find_clang() {
  if (const char* chosen = std::getenv("PIMGC_CLANG")) {
    fs::path found = search_path(chosen);
    if (found.empty()) throw InputError("PIMGC_CLANG: there is no program '{}'", chosen);
    return found;
  }
  std::vector<std::string> names = {fmt::format("clang-{}", kBaselineVersion)};
  for (int version = kNewestVersion; version >= kOldestVersion; --version) {
    names.push_back(fmt::format("clang-{}", version));
  }
  names.emplace_back("clang");
  for (const std::string& name : names) {
    if (fs::path found = search_path(name); !found.empty()) return found;
  }
  throw InputError("kernels need clang {} or later: install clang-{}, or set PIMGC_CLANG",
                   kOldestVersion, kBaselineVersion);
}

std::vector<std::string> target_arguments(bool is_cxx) {
  // t0 and t1 are the temporaries to give up, since clang passes arguments in the others.
  // Without the integrated assembler, clang passes DPU inline assembly through unread.
  // clang 19 miscompiles a product with a hoisted constant (llvm-project pull request 150464), and
  // the DPU's wide immediates gain nothing from hoisting.
  std::vector<std::string> arguments = split(
      "--target=riscv32-unknown-elf -march=rv32im_zba_zbb -mabi=ilp32 -mcmodel=medlow -mno-relax "
      "-ffixed-x5 -ffixed-x6 -ffixed-x24 -ffixed-x25 -ffixed-x26 -ffixed-x27 "
      "-ffreestanding -nostdlibinc -Xclang -no-integrated-as -fno-pic -fomit-frame-pointer "
      "-Xclang -fsanitize=integer-divide-by-zero -Xclang -fsanitize-minimal-runtime "
      "-fno-stack-protector -fno-unwind-tables -mllvm -disable-constant-hoisting -Os -D__DPU__",
      ' ');
  constexpr std::string_view kCxx =
      "-xc++ -std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics "
      "-fno-c++-static-destructors";
  for (const std::string& argument : split(is_cxx ? kCxx : "-xc", ' ')) {
    arguments.push_back(argument);
  }
  return arguments;
}

ClangOutput run_clang(const fs::path& source, const std::vector<std::string>& arguments) {
  const TemporaryFolder folder;
  const fs::path clang = find_clang();
  std::vector<std::string> command = {clang};
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.insert(command.end(), {"-S", "-o", folder / "out.s", "-MD", "-MT", "out", "-MF",
                                 folder / "out.d", "--", source});
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw InputError("the source does not compile:\n{}", trim(result.errors));
  ClangOutput output{read_file(folder / "out.s"), result.errors,
                     prerequisites(read_file(folder / "out.d"))};
  check_version(output.assembly, clang);
  return output;
}

}  // namespace pimgc::toolchain
