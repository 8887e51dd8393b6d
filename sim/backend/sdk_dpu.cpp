#include "sim/backend/sdk_dpu.hpp"

#include <dlfcn.h>
#include <sys/utsname.h>

#include <chrono>
#include <cmath>

#include "models/dpu/elf.hpp"
#include "sim/libdpu/include/dpu.h"
#include "support/error.hpp"

namespace pimgc {

struct SdkDpu::Library {
  explicit Library(const std::string& file) : name(file), handle(dlopen(file.c_str(), RTLD_NOW)) {
    if (handle != nullptr) return;
    throw InputError(
        "the upmem backend needs the SDK's host library: {}\n  Source the SDK's upmem_env.sh, or "
        "set upmem.library to its libdpu.so. With no hardware, use the backend model.",
        dlerror());
  }

  template <class Function>
  Function* find(const char* function) const {
    void* address = dlsym(handle, function);
    if (address == nullptr) {
      throw InputError("upmem.library: {} has no function {}", name, function);
    }
    return reinterpret_cast<Function*>(address);
  }

  void check(dpu_error_t error, std::string_view action) const {
    if (error != DPU_OK) {
      throw InputError("{} could not {}: {}", name, action, error_to_string(error));
    }
  }

  std::string name;
  void* handle;  ///< Never closed, since the SDK keeps threads of its own.
  decltype(dpu_error_to_string)* error_to_string = nullptr;
  dpu_set_t set{};
  dpu_set_t dpu{};  ///< Reading needs a set of the kind that is one DPU.
};

#define PIMGC_SDK(function) library_->find<decltype(function)>(#function)

SdkDpu::SdkDpu(const Json& settings, const dpu::Machine& machine)
    : library_(std::make_unique<Library>(settings.at("library"))), machine_(machine) {
  library_->error_to_string = PIMGC_SDK(dpu_error_to_string);
  const std::string profile = settings.at("profile");
  const dpu_error_t error = PIMGC_SDK(dpu_alloc)(1, profile.c_str(), &library_->set);
  if (error != DPU_OK) {
    throw InputError(
        "no DPU is free ({}). See with dpu-diag that the driver is loaded, that you may use "
        "/dev/dpu_rank*, and that no other program holds every rank.",
        library_->error_to_string(error));
  }
  library_->dpu = PIMGC_SDK(dpu_set_dpu_iterator_from)(&library_->set).next;
}

SdkDpu::~SdkDpu() {
  const auto release = reinterpret_cast<decltype(dpu_free)*>(dlsym(library_->handle, "dpu_free"));
  if (release != nullptr) release(library_->set);
}

bool SdkDpu::is_simulated() const {
  return dlsym(library_->handle, "pimgc_simulates_dpus") != nullptr;
}

Json SdkDpu::identity() const {
  utsname host{};
  uname(&host);
  return {{"host", host.nodename},
          {"kernel", host.release},
          {"library", library_->name},
          {"clock_mhz", machine_.clock_mhz},
          {"is_simulated", is_simulated()}};
}

void SdkDpu::load(std::string elf) {
  auto* bytes = reinterpret_cast<uint8_t*>(elf.data());
  library_->check(PIMGC_SDK(dpu_load_from_memory)(library_->set, bytes, elf.size(), nullptr),
                  "load the kernel; is machine.preset this part's");
}

dpu::Stop SdkDpu::launch() {
  const auto start = std::chrono::steady_clock::now();
  const dpu_error_t error = PIMGC_SDK(dpu_launch)(library_->set, DPU_SYNCHRONOUS);
  launch_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (error == DPU_ERR_DPU_FAULT) {
    return {
        dpu::Stop::Reason::Fault,
        "the DPU faulted. Run the same config with the backend model to see the instruction; if "
        "it does not fault there, try another DPU, and report the difference"};
  }
  library_->check(error, "launch the kernel");
  return {};
}

void SdkDpu::write(dpu::Space space, uint32_t address, std::string_view bytes) {
  const dpu_symbol_t range = {dpu::elf::base_of(space) + address,
                              static_cast<uint32_t>(bytes.size())};
  library_->check(
      PIMGC_SDK(dpu_copy_to_symbol)(library_->set, range, 0, bytes.data(), bytes.size()),
      "write to the DPU");
}

std::string SdkDpu::read(dpu::Space space, uint32_t address, uint32_t bytes) {
  std::string contents(bytes, '\0');
  const dpu_symbol_t range = {dpu::elf::base_of(space) + address, bytes};
  library_->check(PIMGC_SDK(dpu_copy_from_symbol)(library_->dpu, range, 0, contents.data(), bytes),
                  "read from the DPU");
  return contents;
}

dpu::Cycles SdkDpu::cycles_between(uint32_t start, uint32_t stop) const {
  const double estimate = is_simulated() ? 0 : launch_seconds_ * machine_.clock_mhz * 1e6;
  return unwrap_counter(start, stop, machine_.counter_step, estimate);
}

dpu::Cycles unwrap_counter(uint32_t start, uint32_t stop, uint64_t step, double estimate) {
  const dpu::Cycles period = step << 32;
  const dpu::Cycles least = (stop - start) * step;
  const double wraps =
      std::round((estimate - static_cast<double>(least)) / static_cast<double>(period));
  return least + static_cast<uint64_t>(std::max(wraps, 0.0)) * period;
}

}  // namespace pimgc
