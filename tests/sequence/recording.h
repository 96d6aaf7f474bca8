// A sink that keeps what a sequence delivers, and serves chosen parts of it as an archive.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "kernels/sequence/sequence.h"

namespace grundy {

class Recording : public Sink, public Archive {
 public:
  std::vector<Value> values;
  std::optional<std::vector<Range>> kept;  // all, if unset

  Update prepare(const Chunk& chunk) override {
    return [this, first = chunk.first, copy = std::vector(chunk.values.begin(), chunk.values.end())] {
      if (first != std::ssize(values)) throw std::logic_error("a chunk came out of order");
      values.insert(values.end(), copy.begin(), copy.end());
    };
  }

  std::vector<Range> stored() const override { return kept.value_or(std::vector{Range{0, std::ssize(values)}}); }

  void read(Heap first, std::span<Value> into) override {
    const auto holds = [&](Range range) { return range.first <= first && first + std::ssize(into) <= range.end; };
    if (!std::ranges::any_of(stored(), holds)) throw std::logic_error("a read left the stored ranges");
    std::copy_n(values.begin() + first, into.size(), into.begin());
  }
};

struct Computed {
  std::vector<Value> values;
  KernelCounts counts;
  SequenceState state;
};

inline Computed compute(std::string_view code, Heap size, const Settings& settings = {}) {
  Recording recording;
  Sequence sequence(Game::parse(code), settings, &recording);
  sequence.add_sink(recording);
  sequence.extend_to(size);
  return {std::move(recording.values), sequence.counts(), sequence.state()};
}

// This rung from the earliest heap that it can take, on exactly so many threads.
inline Settings eager(Rung rung, int threads = 1) {
  Settings settings;
  settings.threads = threads;
  settings.thresholds.propose_from = 64;
  settings.thresholds.always_propose = true;
  settings.thresholds.rung = rung;
  settings.thresholds.oversubscribe = true;
  return settings;
}

// The first heap at which they differ, or -1.
inline Heap first_difference(const std::vector<Value>& a, const std::vector<Value>& b) {
  return a == b ? -1 : std::ranges::mismatch(a, b).in1 - a.begin();
}

}  // namespace grundy
