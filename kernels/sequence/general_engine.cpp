#include <algorithm>

#include "kernels/mex/definition.h"
#include "kernels/sequence/engine.h"

namespace grundy {
namespace {

class GeneralEngine : public Engine {
 public:
  GeneralEngine(const Game& game, Heap size, ValueSource* earlier) : rules_(as_octal(game).value()), values_(size) {
    if (size > 0) earlier->read(0, values_);
  }

  SequenceState state() const override {
    const Heap size = std::ssize(values_);
    return {size, std::nullopt, size, size, 0};
  }

  KernelCounts counts() const override { return counts_; }

  void advance(Heap end, Heap /*keep_from*/, JobQueue& /*side_jobs*/) override {
    end = std::min(end, std::ssize(values_) + 256);
    for (; std::ssize(values_) < end; ++counts_.general) values_.push_back(next_by_definition(rules_, values_));
  }

  void copy(Heap first, std::span<Value> values) const override {
    std::copy_n(values_.begin() + first, values.size(), values.begin());
  }

 private:
  OctalRules rules_;
  std::vector<Value> values_;
  KernelCounts counts_;
};

}  // namespace

std::unique_ptr<Engine> make_general_engine(const Game& game, const Settings& /*settings*/, Heap size,
                                            ValueSource* earlier) {
  return std::make_unique<GeneralEngine>(game, size, earlier);
}

}  // namespace grundy
