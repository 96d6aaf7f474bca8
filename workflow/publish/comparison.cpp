#include "workflow/publish/comparison.h"

#include <algorithm>

#include <fmt/format.h>

#include "kernels/support/messages.h"
#include "workflow/publish/other_readings.h"
#include "workflow/publish/published_values.h"
#include "workflow/publish/run_comparison.h"
#include "workflow/publish/scattered_reads.h"
#include "workflow/store/values_file.h"
#include "workflow/text/read_listing.h"

namespace grundy {
namespace {

// Listed values are sorted in batches of this many, since a run is quick to read only upwards.
constexpr std::size_t kBatchValues = std::size_t{1} << 20;

// Of a table other than the values, which is held whole.
constexpr std::size_t kMostRows = std::size_t{1} << 24;

std::optional<Difference> first_difference(RunReader& run, std::vector<Entry>& batch) {
  if (!std::ranges::is_sorted(batch, {}, &Entry::key)) std::ranges::stable_sort(batch, {}, &Entry::key);
  std::optional<Difference> difference;
  const auto heaps = std::views::transform(batch, &Entry::key);
  visit_scattered(run, heaps, [&](std::ptrdiff_t place, Value value) {
    const Entry& listed = batch[place];
    if (value == listed.number) return true;
    difference = Difference{.at = listed.key,
                            .number = value,
                            .other = listed.number,
                            .line = listed.line,
                            .could_be_text = listed.could_be_text};
    return false;
  });
  return difference;
}

// Compares values by their heaps, in any order and in flat memory.
class ValueComparer {
 public:
  ValueComparer(RunReader& run, Bounds bounds, Heap shift) : run_(run), bounds_(bounds), shift_(shift) {}

  void add(Entry listed) {
    listed.key += shift_;
    if (listed.key < bounds_.from.value_or(listed.key) || listed.key > bounds_.to.value_or(listed.key)) return;
    if (listed.key < 0 || listed.key > last_known_) {
      ++(listed.key < 0 ? result_.before_start : result_.unchecked);
      return;
    }
    ++result_.shared;
    result_.first_heap = std::min(result_.first_heap, listed.key);
    result_.last_heap = std::max(result_.last_heap, listed.key);
    if (!result_.difference || listed.key < result_.difference->at) batch_.push_back(listed);
    if (batch_.size() == kBatchValues) result();
  }

  const Comparison& result() {
    if (const auto difference = first_difference(run_, batch_)) result_.difference = difference;
    batch_.clear();
    return result_;
  }

 private:
  RunReader& run_;
  const Heap last_known_ = run_.last_known();
  Bounds bounds_;
  Heap shift_;
  std::vector<Entry> batch_;
  Comparison result_;
};

Comparison compare_values(RunReader& run, TextInput& input, const ListingForm& form, const FileToCompare& file,
                          Bounds bounds) {
  const bool doubt = !file.table && !file.digits && !file.shift;
  ValueComparer comparer(run, bounds, file.shift.value_or(0));
  std::vector<Entry> start;
  std::int64_t total = 0;
  read_listing(input, form, [&](Entry listed) {
    if (!listed.key_stated && file.shift) {
      throw InputError(input.name() + " states no heaps for " + setting_text("shift") +
                       " to move; give the heap of its first value with " + setting_text("from") + " alone");
    }
    ++total;
    if (start.size() < kEntriesThatShowAReading) start.push_back(listed);
    if (!listed.key_stated && !bounds.from) {
      if (start.size() == kEntriesThatShowAReading) ask_for_first_heap(run, input.name(), start, doubt);
      return;
    }
    if (!listed.key_stated) listed.key += *bounds.from;
    comparer.add(listed);
  });
  if (total > 0 && !start.front().key_stated && !bounds.from) ask_for_first_heap(run, input.name(), start, doubt);
  Comparison result = comparer.result();
  if (!result.difference) return result;

  if (const std::int64_t line = result.difference->line; result.difference->could_be_text && !file.table) {
    throw InputError(input.where(line) + ": this differs, but could be a title or a note; " +
                     (line == start.front().line ? "leave it out with " + setting_text(fmt::format("skip {}", line))
                                                 : "put # before it") +
                     ", or add " + setting_text("table values"));
  }
  if (doubt) refuse_other_readings(run, input.name(), Table::kValues, start, total, bounds);
  if (file.shift || !start.front().key_stated || !is_at_hand(run, result.difference->at)) return result;
  result.fitting_shift = fitting_shift([&](Heap shift) {
    ValueComparer shifted(run, bounds, shift);
    for (const Entry& listed : start) shifted.add(listed);
    return shifted.result();
  });
  return result;
}

Comparison compare_rows(RunReader& run, TextInput& input, const ListingForm& form, const FileToCompare& file,
                        Bounds bounds) {
  const Table table = file.table.value();
  const Terms terms = file.terms;
  const bool pairs = terms == Terms::kPairs;
  const bool has_heaps = table != Table::kHistogram && terms != Terms::kValues;
  if (file.shift && !has_heaps) throw InputError("such a table has no heaps for " + setting_text("shift") + " to move");
  std::vector<Entry> entries;
  read_listing(input, form, [&](const Entry& entry) {
    if (pairs && table != Table::kHistogram && !entry.key_stated) {
      throw InputError(fmt::format("{0} has one number for each row; say which with {1} heaps or {1} values",
                                   input.name(), setting_text("terms")));
    }
    if (entries.size() == kMostRows)
      throw InputError(input.name() + " has more rows than the limit of " + with_commas(kMostRows));
    entries.push_back(entry);
  });
  if (entries.empty()) return {};
  const std::vector<Entry> start(entries.begin(), entries.begin() + std::min(entries.size(), kEntriesThatShowAReading));
  const std::int64_t total = std::ssize(entries);
  Comparison result = compare_table(run, table, terms, std::move(entries), bounds, file.shift.value_or(0));
  if (!result.difference || file.shift) return result;
  if (pairs) refuse_other_readings(run, input.name(), table, start, total, bounds);
  if (has_heaps && is_at_hand(run, result.difference->at)) {
    result.fitting_shift =
        fitting_shift([&](Heap shift) { return compare_table(run, table, terms, start, bounds, shift); });
  }
  return result;
}

// The formats that are not text.
std::optional<Comparison> compare_array(RunReader& run, const FileToCompare& file, Bounds bounds) {
  const std::optional<ExportFormat> format = format_of_extension(file.path);
  if (!format || (format->stream && !is_binary(*format->stream))) return std::nullopt;
  if (file.table.value_or(Table::kValues) != Table::kValues || file.skipped_lines > 0 || file.digits) {
    throw InputError(shown(file.path) + " is an array, which is compared as it is, with the values");
  }
  if (format->stream && file.shift) {
    throw InputError(shown(file.path) + " states no heaps for " + setting_text("shift") +
                     " to move; give the heap of its first value with " + setting_text("from") + " alone");
  }
  ValueComparer comparer(run, bounds, file.shift.value_or(0));
  // A file that cannot be read is bad input, and no difference. The run's own errors stay what they are.
  bool comparing = false;
  try {
    Heap heap = format->stream ? bounds.from.value_or(0) : first_heap_of_values_file(file.path);
    read_published_values(file.path, [&](std::span<const Value> values) {
      comparing = true;
      for (const Value value : values) comparer.add({.key = heap++, .number = value});
      comparing = false;
    });
  } catch (const Error& error) {
    if (comparing) throw;
    throw InputError(error.what());
  }
  return comparer.result();
}

Comparison compare_text(RunReader& run, TextInput& input, const FileToCompare& file, Bounds bounds) {
  if (!file.table && starts_as_summary(input.ahead())) {
    if (bounds.from || file.shift) {
      throw InputError(fmt::format("the signatures of a summary start at heap 0; leave out {} and {}",
                                   setting_text("from"), setting_text("shift")));
    }
    return compare_summary(run, input, bounds.to);
  }
  const Table table = file.table.value_or(Table::kValues);
  const Numbers numbers = table == Table::kHistogram    ? Numbers::kCounts
                          : file.terms == Terms::kHeaps ? Numbers::kHeaps
                                                        : Numbers::kValues;
  const ListingForm form{numbers, name_of(table), file.skipped_lines, file.digits};
  return (table == Table::kValues ? compare_values : compare_rows)(run, input, form, file, bounds);
}

}  // namespace

Comparison compare_file(RunReader& run, const FileToCompare& file, Bounds bounds) {
  run.require(bounds.to.value_or(bounds.from.value_or(0)));
  std::optional<Comparison> of_array = compare_array(run, file, bounds);
  std::optional<TextInput> input;
  const Comparison result = of_array ? *of_array : compare_text(run, input.emplace(file.path), file, bounds);
  if (result.shared == 0 && result.equal()) {
    throw InputError((input ? input->name() : shown(file.path)) + " has no value to compare among heaps " +
                     with_commas(bounds.from.value_or(0)) + ".." +
                     with_commas(std::min(bounds.to.value_or(kMaxHeap), run.last_known())) +
                     (result.unchecked > 0 && !file.shift ? ", which is as far as the run goes" : ""));
  }
  return result;
}

}  // namespace grundy
