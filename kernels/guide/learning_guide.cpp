#include "kernels/guide/learning_guide.h"

#include "kernels/guide/engine_view.h"
#include "kernels/guide/pivot_hints.h"
#include "kernels/guide/split_hints.h"
#include "kernels/guide/term_hints.h"
#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/proposer.h"
#include "kernels/mex/stencils/stencil_pool.h"
#include "kernels/mex/witness/pivots.h"

namespace grundy {
namespace {

constexpr Heap kLongTask = 1024;  // its heaps share the lines that their terms read

// Planes pay while values are few enough to be frequent, and most rare heaps are near enough for their planes to stay
// in the cache.
bool suits_planes(const Scene& scene) {
  return scene.classes && can_propose(mask_of(scene)) && scene.largest < 400 && scene.heaps.first >= 1 << 15 &&
         (scene.rare.empty() || scene.rare[scene.rare.size() / 2].heap < 1 << 14);
}

class LearningGuide : public Guide {
 public:
  explicit LearningGuide(int threads) : threads_(threads) {}

  void advise(const Scene& scene, Hints& hints) override {
    if (scene.rules.leave_two.empty()) {
      hints.task_heaps = 16 * kLongTask;
      return;
    }
    if (scene.classes) terms_.learn(scene, hints);
    suits_planes(scene) ? advise_planes(scene, hints) : advise_rows(scene, hints);
  }

  void note_searches(Heap heaps, Heap searches) override {
    if (heaps >= kLongTask) needless_.note(heaps, searches);
  }

  std::vector<SplitHint> search(const Scene& scene, Heap first, std::span<const OpenRow> rows) override {
    return splits_.search(scene, first, rows);
  }

 private:
  void advise_planes(const Scene& scene, Hints& hints) {
    const Heap end = scene.heaps.end;
    const Heap depth = std::min(scene.depth, kDeepestPivot);
    const bool outgrown = end < pivots_at_ || end >= 4 * pivots_at_ || depth < pivot_depth_ || depth > 2 * pivot_depth_;
    if (!hints.pivots.empty() && !outgrown && needless_.count <= price_) return;
    price_ = price_of_pivots(choose_pivot_hints(scene, depth, threads_, hints));
    needless_ = {};
    pivots_at_ = end;
    pivot_depth_ = depth;
  }

  void advise_rows(const Scene& scene, Hints& hints) {
    const Heap first = scene.heaps.first;
    hints.pivots.clear();
    hints.stencils.clear();
    hints.task_heaps = scene.heaps.size() >= 16 * kLongTask * threads_ ? kLongTask : kRowHeaps;
    hints.marked_parts.clear();
    const Mask mask = mask_of(scene);
    const Heap visible = std::min(scene.depth, first / 3) - scene.rules.last_digit - 1;
    if (!can_propose(mask) || visible < 4 * kStencilHeaps) {
      // Without a sparse space, stencils gain nothing over marks in the right places.
      hints.marked_parts = splits_.best_parts(scene);
      return;
    }
    const DenseIndex dense(mask);
    if (pool_ && !pool_->stale(scene.heaps.end) && pool_->depth() <= visible) {
      pool_->note_size(history_of(scene), scene.heaps.end);
    } else {
      pool_.emplace(scene.rules, dense, history_of(scene), scene.heaps.end, visible, threads_);
    }
    for (const Stencil& stencil : pool_->stencils()) {
      for (int parity = 0; parity < (mask.phase ? 2 : 1); ++parity) {
        hints.stencils.push_back({stencil.distance, dense.common_value(parity, stencil.index)});
      }
    }
    hints.open_per_stencil = cost::kStencil / cost::kSearchedHeap;
  }

  const int threads_;
  TermLearner terms_;
  Heap pivots_at_ = 0;
  Heap pivot_depth_ = 0;
  Heap price_ = 0;
  NeedlessSearches needless_;
  std::optional<StencilPool> pool_;
  SplitFinder splits_;
};

}  // namespace

std::shared_ptr<Guide> make_guide(int threads) { return std::make_shared<LearningGuide>(threads); }

}  // namespace grundy
