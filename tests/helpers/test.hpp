// Catch2 in either major version, and what every test may need.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>

#include "support/error.hpp"

namespace pimgc::test {

inline std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(PIMGC_SOURCE_DIR) / relative;
}

/// Data that is not ours to ship, kept in `shared` beside the checkout.
inline std::filesystem::path shared_path(const std::string& relative) {
  return source_path("../shared") / relative;
}

/// True if the file is absent, in which case CTest reports the test as skipped.
inline bool skip_without(const std::filesystem::path& path) {
  if (std::filesystem::exists(path)) return false;
  std::cout << "SKIPPED: " << path << " is absent\n";
  return true;
}

/// How many cases a seeded test tries. PIMGC_TEST_SEEDS asks for a longer search.
inline uint32_t seed_count(uint32_t usual) {
  const char* wanted = std::getenv("PIMGC_TEST_SEEDS");
  return wanted == nullptr ? usual : std::stoul(wanted);
}

/// The message of the InputError that `action` must throw.
inline std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

inline auto has(const std::string& text) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(text);
#else
  return Catch::Matchers::Contains(text);
#endif
}

}  // namespace pimgc::test
