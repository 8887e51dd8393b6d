#include "sim/config/catalog.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"

namespace pimgc {
namespace fs = std::filesystem;

namespace {

/// The program, or the library, that this code is in.
fs::path own_file() {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(own_file), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  return fs::canonical(object == nullptr || *object->l_name == '\0' ? "/proc/self/exe"
                                                                    : object->l_name);
}

}  // namespace

fs::path home() {
  const char* chosen = std::getenv("PIMGC_HOME");
  static const fs::path installed = own_file().parent_path().parent_path() / "share/pimgc";
  const fs::path usual = fs::exists(installed) ? installed : default_home();
  fs::path folder = chosen == nullptr ? usual : fs::absolute(chosen);
  if (!fs::exists(folder / "gc/abi.hpp")) {
    throw InputError("{} does not hold pimgc's sources; set PIMGC_HOME to them", folder.string());
  }
  return folder;
}

fs::path file_of(const std::string& part, const std::string& name) {
  if (part == "machine") return home() / "configs/machines" / (name + ".json");
  return home() / (part == "collector" ? "gc/collectors" : "workloads/mutators") / (name + ".hpp");
}

std::vector<std::string> names_of(const std::string& part) {
  const fs::path example = file_of(part, "example");
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(example.parent_path())) {
    const std::string name = file.stem();
    if (file.extension() == example.extension() && !name.starts_with('.')) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<Plugin> all_plugins(const std::string& part) {
  std::vector<Plugin> plugins;
  for (const std::string& name : names_of(part)) {
    plugins.push_back(read_plugin(file_of(part, name), part, home()));
  }
  return plugins;
}

}  // namespace pimgc
