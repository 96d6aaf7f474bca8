#include "workflow/verify/summary_check.h"

#include <algorithm>

#include "kernels/check/findings.h"
#include "kernels/check/sweeps.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

void demand_of_summary(bool holds, const std::string& what) {
  if (!holds)
    throw Refuted("the stored values contradict the run's " + what + "; " + setting_text("full") +
                  " finds any wrong heap");
}

}  // namespace

void SummaryCheck::add(Heap first, std::span<const Value> values) {
  // Counting a huge value would take too much memory.
  too_large_ |= largest_value(values) > stated_.max_value();
  if (first == found_.size && !too_large_) found_.append(values);
  count_ += std::ssize(values);
}

std::uint32_t SummaryCheck::read(RunReader& run) {
  std::uint32_t signature = 0;
  for (const Range& range : run.stored()) {
    read_in_pieces(run, range, [&](Heap first, std::span<const Value> values) {
      run.settings().go_on({"read", true}, first, stated_.size);
      signature = checksum(signature, values);
      add(first, values);
    });
  }
  demand_of_summary(too_large_ || count_ < stated_.size || signature == stated_.signature, "signature");
  return signature;
}

std::string SummaryCheck::conclude() {
  demand_of_summary(!too_large_, "largest value");
  if (found_.size == stated_.size) {
    // Earlier versions stored none of these.
    std::erase_if(found_.row_signatures, [&](const auto& row) { return !stated_.row_signatures.contains(row.first); });
    demand_of_summary(found_ == stated_, "histograms, records or earlier signatures");
    return "all " + with_commas(count_) + " values are stored, and give the run's signature " +
           signature_text(stated_.signature) + ", histograms and records";
  }
  const auto differ = std::ranges::mismatch(found_.signatures, stated_.signatures);
  demand_of_summary(differ.in1 == found_.signatures.end(), "signatures at powers of two");
  return with_commas(count_) + " of " + with_commas(stated_.size) + " values are stored; " +
         heaps_text({0, found_.size}) +
         " give the run's signatures at powers of two; its histograms and records are left to " + setting_text("full");
}

}  // namespace grundy
