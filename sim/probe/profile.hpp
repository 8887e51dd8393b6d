#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/dpu/tracer.hpp"

namespace pimgc {

/// Costs by function, source line and call stack. An empty slot is charged to the instruction whose
/// delay it waited out, so `cycles` adds up to all the time that the DPU ran.
class Profile : public dpu::Tracer {
 public:
  void on_load(const dpu::Program& program) override;
  void on_issue(const dpu::Issue& issue) override;

  /// Two tables, dearest first.
  std::string report() const;
  /// One line of "outer;inner cycles" for each call stack, as flame graph tools read them.
  std::string folded_stacks() const;

 private:
  struct Cost {
    dpu::Cycles cycles = 0;
    uint64_t issued = 0;
    uint64_t spun = 0;
    uint64_t dmas = 0;
    dpu::Cycles dma_wait = 0;
  };

  /// A function, reached through one chain of calls.
  struct Node {
    dpu::Cycles cycles = 0;
    std::map<const std::string*, Node> callees;
  };

  struct Site {
    const std::string* function;
    std::string line;
    Cost cost;
  };

  struct Frame {
    uint32_t return_pc;
    Node* caller;
  };

  struct Thread {
    std::vector<Frame> frames;
    /// Its frames when it was last booted anew. A kernel that resumes returns into them.
    std::vector<Frame> suspended;
    uint32_t next_pc = 0;
    Site* site = nullptr;  ///< Of its last instruction, as `node` is.
    Node* node = nullptr;
    bool has_linked = false;  ///< Its last instruction made the next jump a call.
  };

  /// A kernel that is reloaded after an overlay goes on where it was.
  struct Image {
    std::map<const dpu::Symbol*, std::string> functions;
    std::vector<Site> sites;
    std::array<Thread, dpu::kMaxTasklets> threads;
  };

  static void follow_call(const dpu::Issue& issue, Thread& thread);
  /// False if no frame returns to that address.
  static bool unwind(std::vector<Frame>& frames, uint32_t return_pc);
  static void fold(const Node& node, const std::string& path,
                   std::map<std::string, dpu::Cycles>& stacks);
  std::string table(const char* title, std::string (*name_of)(const Site&)) const;

  std::map<std::vector<isa::Word>, Image> images_;
  Image* image_ = nullptr;
  Node root_;
};

}  // namespace pimgc
