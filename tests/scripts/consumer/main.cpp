#include <iostream>

#include "sim/config/catalog.hpp"
#include "sim/simulate.hpp"

int main() try {
  pimgc::Settings settings;
  settings.add_assignment("workload.insertions=1000");
  const pimgc::Json result = pimgc::simulate(pimgc::resolve(settings));
  std::cout << result["objects"]["allocated"] << " objects, with " << pimgc::home().string()
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
