#include "models/dpu/fast/code_pool.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "support/parallel.hpp"

namespace pimgc::dpu::fast {
namespace {

class CodePool {
 public:
  /// Null if none has these premises.
  std::unique_ptr<Code> take(const Code::Premises& premises) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(idle_, premises, &Code::premises);
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Code> code = std::move(*found);
    idle_.erase(found);
    return code;
  }

  void add(std::unique_ptr<Code> code) {
    const std::scoped_lock lock(mutex_);
    idle_.insert(idle_.begin(), std::move(code));
    if (idle_.size() > capacity_) idle_.pop_back();
  }

 private:
  /// Each thread may alternate between a kernel and its overlay.
  size_t capacity_ = 2 * available_cores();
  std::mutex mutex_;
  std::vector<std::unique_ptr<Code>> idle_;  ///< The latest comes first.
};

CodePool& code_pool() {
  static CodePool pool;
  return pool;
}

}  // namespace

void ReturnToPool::operator()(Code* code) const {
  code->hand_in_counts();
  code_pool().add(std::unique_ptr<Code>(code));
}

BorrowedCode borrow_code(Core& core, uint32_t hot_runs) {
  const Code::Premises premises = Code::Premises::of(core, hot_runs);
  std::unique_ptr<Code> code = code_pool().take(premises);
  if (code == nullptr) code = std::make_unique<Code>(premises);
  code->serve(core);
  return BorrowedCode(code.release());
}

}  // namespace pimgc::dpu::fast
