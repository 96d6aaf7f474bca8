// Counts the values of a range of heaps, so that a run's histograms and records can be checked where its values are not
// stored. The tallies of neighbouring ranges add up, also after the run has grown. It shares no code with Statistics.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/period/proof.h"
#include "kernels/sequence/statistics/statistics.h"

namespace grundy {

// `right` must begin where `left` ends.
inline SignedRange join(const SignedRange& left, const SignedRange& right) {
  return {{left.heaps.first, right.heaps.end}, join_signatures(left.signature, right.signature, right.heaps.size())};
}

class Tally {
 public:
  // Of no heap yet.
  explicit Tally(Heap first);

  // Takes in the next heaps. Throws Refuted for a value that only a run with all its values stored can have.
  void append(std::span<const Value> values);
  void append(const Tally& next);

  const SignedRange& range() const { return range_; }

  // For a tally from heap 0: whether these are the statistics of its heaps.
  bool gives(const Statistics& stated) const;

  // Numbers between blanks. `parse` throws Error.
  std::string text() const;
  static Tally parse(const SignedRange& range, const std::string& text);

 private:
  void append_within_row(std::span<const Value> values);

  SignedRange range_;
  std::vector<Occurrences> values_;
  std::vector<std::uint32_t> signatures_;  // from the first heap to each power of two in the range

  // The histograms by range are too large to keep, and their scales change as the run grows. So for each pair of scales
  // this holds a sum over the heaps, of a hash of the heap's cell.
  std::vector<std::uint64_t> cell_sums_;
};

}  // namespace grundy
