#include "workflow/store/index.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <libdeflate.h>

#include "kernels/period/arithmetic_proof.h"
#include "workflow/store/certificate_file.h"
#include "workflow/store/search_cells.h"

namespace grundy {
namespace {

using Cells = std::vector<std::int64_t>;

constexpr std::size_t kHeaderBytes = 512;
constexpr std::string_view kMagic = "grundy run index\nformat ";
constexpr std::uint32_t kNoValue = 0xffffffff;  // a heap's value is at most the number of its options

constexpr std::size_t kOccurrenceColumns = 6;
static_assert(sizeof(Occurrences) == kOccurrenceColumns * sizeof(std::int64_t));

std::string header_for(std::string_view content) {
  const std::string_view body = content.substr(kHeaderBytes);
  std::string header =
      fmt::format("{}{}\ncrc32 {:08x}\n", kMagic, kFormatVersion, libdeflate_crc32(0, body.data(), body.size()));
  header.resize(kHeaderBytes);
  return header;
}

void refuse_newer(const Path& path, std::int64_t version) {
  if (version <= kFormatVersion) return;
  throw Error(fmt::format("{} has format version {}, and this program reads up to {}; use a newer grundy", shown(path),
                          version, kFormatVersion));
}

// An index whose checksum holds. It may still be wrong, if another program wrote it.
class IndexParser {
 public:
  IndexParser(const Path& path, std::string_view content) : path_(path), file_(checked(path, content)) {
    refuse_newer(path, file_.integer("format_version"));
  }

  Layout layout() const;
  Index index() const;

 private:
  static Hdf5File checked(const Path& path, std::string_view content);

  void expect(bool holds, const std::string& part) const {
    if (!holds) throw DamagedFile(path_, "is damaged: its " + part + " cannot be right");
  }
  Heap heap(const std::string& name, Heap most = kMaxHeap) const {
    const Heap number = file_.integer(name);
    expect(number >= 0 && number <= most, name);
    return number;
  }
  // A table of sizes, heaps and the like, of which -1 stands for none.
  Cells table(const std::string& name, std::size_t columns, std::int64_t least = 0) const {
    Cells cells = file_.read_table(name, columns);
    expect(std::ranges::all_of(cells, [&](std::int64_t cell) { return cell >= least && cell <= kMaxHeap; }), name);
    return cells;
  }
  Ranges ranges(const std::string& name) const {
    const Cells cells = table(name, 2);
    Ranges ranges;
    for (auto row = cells.begin(); row != cells.end(); row += 2) ranges.push_back({row[0], row[1]});
    expect(ranges == joined(ranges), name);
    return ranges;
  }
  template <typename Choice>
  Choice choice(const std::string& name, Choice last) const {
    const std::string text = file_.text(name);
    int number = static_cast<int>(last);
    while (number >= 0 && name_of(static_cast<Choice>(number)) != text) --number;
    expect(number >= 0, name);
    return static_cast<Choice>(number);
  }

  Game game() const;
  Statistics statistics() const;
  RangeHistograms histograms(const Statistics& statistics) const;
  void read_late_heaps(SparseSpace& space) const;
  DeepProgress deep_progress(Heap size) const;
  SequenceState state(Heap size) const;
  std::optional<Proof> proof(const RunSummary& summary) const;

  Path path_;
  Hdf5File file_;
};

Hdf5File IndexParser::checked(const Path& path, std::string_view content) {
  if (!looks_like_index(content)) throw DamagedFile(path, "is damaged: it does not start as a run's index does");
  std::int64_t version = 0;
  std::from_chars(content.data() + kMagic.size(), content.data() + content.size(), version);
  refuse_newer(path, version);
  if (content.size() <= kHeaderBytes || !content.starts_with(header_for(content))) {
    throw DamagedFile(path, "is cut or damaged: it fails its checksum");
  }
  return Hdf5File::open_image(path, content);
}

Layout IndexParser::layout() const {
  Layout layout{file_.text("run_id"), heap("next_segment"), {}, {}};
  std::set<std::int64_t> numbers;
  const Cells segments = table("segments", 4);
  for (auto row = segments.begin(); row != segments.end(); row += 4) {
    expect(row[0] > 0 && row[0] < layout.next_number && numbers.insert(row[0]).second && row[2] >> 32 == 0, "segments");
    layout.segments.push_back({row[0], static_cast<std::uint64_t>(row[1]), static_cast<std::uint32_t>(row[2]), row[3]});
  }
  const Cells pieces = table("pieces", 5);
  Heap end = 0;
  for (auto row = pieces.begin(); row != pieces.end(); row += 5) {
    expect(std::exchange(end, row[1]) <= row[0] && row[0] < row[1] && numbers.contains(row[2]) &&
               (row[3] == 8 || row[3] == 16 || row[3] == 32) && (row[4] - row[0]) % kChunkHeaps == 0 &&
               row[4] < kMaxHeap,
           "pieces");
    layout.pieces.push_back({{row[0], row[1]}, row[2], static_cast<Element>(row[3] / 8), row[4]});
  }
  expect(end == heap("last_heap", kMaxHeap - 1) + 1, "pieces");
  return layout;
}

Game IndexParser::game() const {
  try {
    return Game::parse(file_.text("game"));
  } catch (const InputError& error) {
    throw DamagedFile(path_, std::string("names a game that this version cannot read: ") + error.what());
  }
}

Statistics IndexParser::statistics() const {
  Statistics statistics;
  statistics.size = heap("last_heap") + 1;
  const std::optional<std::uint32_t> signature = parse_signature(file_.text("signature"));
  expect(signature.has_value(), "signature");
  statistics.signature = signature.value_or(0);
  const Cells signatures = table("signatures", 0);
  statistics.signatures.assign(signatures.begin(), signatures.end());
  expect(std::cmp_equal(signatures.size(), std::bit_width(static_cast<std::uint64_t>(statistics.size - 1))),
         "signatures");

  const Cells cells = table("occurrences", kOccurrenceColumns, -1);
  expect(!cells.empty(), "occurrences");
  statistics.values.resize(cells.size() / kOccurrenceColumns);
  std::memcpy(static_cast<void*>(statistics.values.data()), cells.data(), cells.size() * sizeof(cells[0]));
  std::uint64_t rest = statistics.size;
  bool sound = statistics.values.back().total() > 0;
  for (const Occurrences& where : statistics.values) {
    for (const int parity : {0, 1}) {
      sound &= where.count[parity] <= rest && (where.count[parity] > 0) == (where.first[parity] >= 0) &&
               where.first[parity] <= where.last[parity] && where.last[parity] < statistics.size;
      rest -= where.count[parity];
    }
  }
  expect(sound && rest == 0 && heap("max_value") == statistics.max_value() && heap("max_heap") == statistics.max_heap(),
         "occurrences");
  statistics.ranges = histograms(statistics);
  const Cells rows = file_.has_table("row_signatures") ? table("row_signatures", 2) : Cells{};
  for (auto row = rows.begin(); row != rows.end(); row += 2) {
    expect(row[0] > 0 && row[0] <= statistics.size && statistics.ranges.ends_row(row[0]) && row[1] >> 32 == 0,
           "row_signatures");
    statistics.row_signatures[row[0]] = row[1];
  }
  return statistics;
}

RangeHistograms IndexParser::histograms(const Statistics& statistics) const {
  RangeHistograms ranges;
  const int least_shift = std::exchange(ranges.heap_shift, static_cast<int>(heap("heap_shift", 62)));
  ranges.value_shift = static_cast<int>(heap("value_shift", 31));
  const Heap bins = Heap{statistics.max_value() >> ranges.value_shift} + 1;
  const Cells cells = table("range_histograms", bins);
  expect(
      ranges.heap_shift >= least_shift && std::ssize(cells) / bins == ((statistics.size - 1) >> ranges.heap_shift) + 1,
      "range_histograms");
  for (auto first = cells.begin(); first != cells.end(); first += bins) {
    auto& row = ranges.rows.emplace_back(first, first + bins);
    while (!row.empty() && row.back() == 0) row.pop_back();
  }
  return ranges;
}

void IndexParser::read_late_heaps(SparseSpace& space) const {
  if (!file_.has_attribute("last_early")) return;
  Heap last = space.last_early = heap("last_early");
  const Cells cells = table("late_rare", 2);
  for (auto row = cells.begin(); row != cells.end(); row += 2) {
    expect(std::exchange(last, row[0]) < row[0] && row[1] <= std::numeric_limits<std::uint16_t>::max(), "late_rare");
    space.late.push_back({row[0], static_cast<Value>(row[1])});
  }
  expect(cells.empty() || last == space.last_rare, "late_rare");
}

DeepProgress IndexParser::deep_progress(Heap size) const {
  const Cells values = table("deep_values", 0);
  const Ranges parts = ranges("deep_parts");
  expect(std::ranges::is_sorted(values) && (values.empty() || values.back() >> 16 == 0), "deep_values");
  expect(difference(parts, {{1, size / 2 + 1}}).empty(), "deep_parts");
  return {{values.begin(), values.end()}, parts};
}

SequenceState IndexParser::state(Heap size) const {
  SequenceState state{size, std::nullopt, heap("prefix_end", size), heap("window_first", size),
                      heap("waypoint_length")};
  if (const Cells cells = table("sparse_space", 0, -1); !cells.empty()) {
    expect(cells.size() == 5 && cells[0] >> 32 == 0 && cells[1] <= 1 && cells[2] < size, "sparse_space");
    const Mask mask{static_cast<Value>(cells[0]), cells[1] < 0 ? std::nullopt : std::optional<int>(cells[1])};
    state.space = SparseSpace{mask, cells[2], cells[3], cells[4]};
    read_late_heaps(*state.space);
  }
  if (file_.has_attribute("last_early")) state.deep = deep_progress(size);
  expect(!state.woken() || (state.space->last_rare == size - 1 && !state.space->late.empty()), "waypoint_length");
  expect(state.deep.lacking.empty() || state.waypoint_length > 0, "deep_values");
  expect(state.whole() || (state.space && state.waypoint_length > 0), "window_first");
  return state;
}

std::optional<Proof> IndexParser::proof(const RunSummary& summary) const {
  const std::string plain = file_.text("certificate");
  const std::string arithmetic = file_.has_attribute("arithmetic") ? file_.text("arithmetic") : "";
  if (plain.empty() && arithmetic.empty()) return std::nullopt;
  Proof proof;
  try {
    proof = parse_certificate(plain + arithmetic, summary.game, kIndexFile);
  } catch (const Error&) {
    expect(false, "certificate");
  }
  expect(proof.saltus == 0 ? arithmetic.empty() : proof.theorem == saltus_theorem_for(summary.game.rules()),
         "certificate");
  expect(proof.period <= (summary.statistics.size - proof.preperiod) / proof.multiple, "certificate");
  return proof;
}

Index IndexParser::index() const {
  Index index(game());
  index.layout = layout();
  RunSummary& summary = index.summary;
  summary.keep = choice("keep", Keep::kWaypoints);
  summary.verifies = file_.has_attribute("verify");
  summary.stopped = choice("stopped", Stopped::kSignal);
  summary.statistics = statistics();
  summary.state = state(summary.statistics.size);
  summary.state.largest = summary.statistics.max_value();
  summary.proof = proof(summary);
  if (const Cells cells = table("apparent_period", 0); !cells.empty()) {
    expect(cells.size() == 3, "apparent_period");
    summary.apparent = ApparentPeriod{cells[0], static_cast<Value>(cells[1]), cells[2]};
  }
  summary.provenance = {file_.text("version"), file_.text("processor"), file_.text("simd_target"),
                        static_cast<int>(heap("threads", 1 << 30)), static_cast<double>(heap("milliseconds")) / 1000};
  constexpr Heap kEndOfYear9999 = 253'402'300'799;
  if (file_.has_attribute("unix_time")) summary.provenance.time = heap("unix_time", kEndOfYear9999);

  index.kept = ranges("kept");
  const Ranges stored = index.layout.stored();
  expect(difference(index.kept, stored).empty() && difference(needed_to_resume(summary.state), stored).empty(),
         "pieces");
  index.period_search = parse_search(file_.read_table("period_search"));
  index.searched_size = heap("searched_size", summary.statistics.size);
  // Its writer did not look for a saltus.
  if (!file_.has_attribute("arithmetic") && saltus_theorem_for(summary.game.rules())) index.searched_size = 0;
  return index;
}

}  // namespace

bool looks_like_index(std::string_view content) { return content.starts_with(kMagic); }

Index parse_index(const Path& path, std::string_view content) { return IndexParser(path, content).index(); }

Layout parse_layout(const Path& path, std::string_view content) { return IndexParser(path, content).layout(); }

namespace {

void write_ranges(Hdf5File& file, const std::string& name, const Ranges& ranges) {
  Cells cells;
  for (const Range& range : ranges) cells.insert(cells.end(), {range.first, range.end});
  file.write_table(name, cells, 2);
}

void write_state(Hdf5File& file, const SequenceState& state) {
  file.set_integer("prefix_end", state.prefix_end);
  file.set_integer("window_first", state.window_first);
  file.set_integer("waypoint_length", state.waypoint_length);
  const auto& space = state.space;
  file.write_table("sparse_space", space ? Cells{space->mask.bits, space->mask.phase.value_or(-1), space->last_rare,
                                                 space->since, space->deepest_witness}
                                         : Cells{});
  if (!space || (space->late.empty() && state.deep.lacking.empty())) return;
  Cells late;
  for (const RareHeap& rare : space->late) late.insert(late.end(), {rare.heap, rare.value});
  file.set_integer("last_early", space->last_early);
  file.write_table("late_rare", late, 2);
  file.write_table("deep_values", Cells(state.deep.lacking.begin(), state.deep.lacking.end()));
  write_ranges(file, "deep_parts", state.deep.parts);
}

void write_statistics(Hdf5File& file, const Statistics& statistics) {
  file.set_integer("last_heap", statistics.size - 1);
  file.set_text("signature", signature_text(statistics.signature));
  file.set_integer("max_value", statistics.max_value());
  file.set_integer("max_heap", statistics.max_heap());
  file.write_table("signatures", Cells(statistics.signatures.begin(), statistics.signatures.end()));
  file.write_table(
      "occurrences",
      {reinterpret_cast<const std::int64_t*>(statistics.values.data()), statistics.values.size() * kOccurrenceColumns},
      kOccurrenceColumns);

  const RangeHistograms& ranges = statistics.ranges;
  const std::size_t bins = (statistics.max_value() >> ranges.value_shift) + 1;
  Cells cells(ranges.rows.size() * bins);
  for (std::size_t row = 0; row < ranges.rows.size(); ++row) std::ranges::copy(ranges.rows[row], &cells[row * bins]);
  file.write_table("range_histograms", cells, bins);
  cells.clear();
  for (const auto& [end, signature] : statistics.row_signatures) cells.insert(cells.end(), {end, signature});
  file.write_table("row_signatures", cells, 2);
  file.set_integer("heap_shift", ranges.heap_shift);
  file.set_integer("value_shift", ranges.value_shift);
}

void write_summary(Hdf5File& file, const RunSummary& summary) {
  file.set_text("game", summary.game.name());
  file.set_text("keep", name_of(summary.keep));
  if (summary.verifies) file.set_integer("verify", 1);
  file.set_text("stopped", name_of(summary.stopped));
  write_statistics(file, summary.statistics);

  const auto rare = summary.statistics.rare(summary.game);
  file.write_table("rare", rare ? Cells{rare->mask.bits, rare->mask.phase.value_or(-1),
                                        static_cast<std::int64_t>(rare->count), rare->last}
                                : Cells{});
  const std::string certificate = summary.proof ? certificate_json(summary.game, *summary.proof) : "";
  file.set_text("certificate", if_plain(summary.proof) ? certificate : "");
  file.set_text("arithmetic", if_saltus(summary.proof) ? certificate : "");
  const auto& apparent = summary.apparent;
  file.write_table("apparent_period", apparent ? Cells{apparent->period, apparent->saltus, apparent->from} : Cells{});

  write_state(file, summary.state);

  file.set_text("version", summary.provenance.version);
  file.set_text("processor", summary.provenance.processor);
  file.set_text("simd_target", summary.provenance.simd_target);
  file.set_integer("threads", summary.provenance.threads);
  file.set_integer("milliseconds", std::llround(summary.provenance.seconds * 1000));
  if (summary.provenance.time) file.set_integer("unix_time", *summary.provenance.time);
}

void write_layout(Hdf5File& file, const Layout& layout, Heap size) {
  file.set_text("run_id", layout.run_id);
  file.set_integer("next_segment", layout.next_number);
  Cells cells;
  for (const Segment& segment : layout.segments) {
    cells.insert(cells.end(), {segment.number, static_cast<Heap>(segment.bytes), segment.checksum, segment.heaps});
  }
  file.write_table("segments", cells, 4);

  cells.clear();
  std::vector<VirtualPart> parts;
  for (const auto& [heaps, segment, element, offset] : layout.pieces) {
    cells.insert(cells.end(), {heaps.first, heaps.end, segment, static_cast<Heap>(8 * size_of(element)), offset});
    parts.push_back({heaps.first, heaps.size(), segment_name(segment), layout.dataset_name(segment, element), offset});
  }
  file.write_table("pieces", cells, 5);
  file.create_virtual("values", size, kNoValue, parts);
}

}  // namespace

std::string write_index(const Path& path, const Index& index) {
  Hdf5File file = Hdf5File::create(path, kHeaderBytes);
  file.set_integer("format_version", kFormatVersion);
  write_summary(file, index.summary);
  write_layout(file, index.layout, index.summary.statistics.size);
  write_ranges(file, "kept", index.kept);
  file.write_table("period_search", index.summary.proof ? Cells{} : search_cells(index.period_search.value()));
  file.set_integer("searched_size", index.searched_size);
  file.close();

  std::string content = read_file(path).value_or("");
  if (content.size() <= kHeaderBytes) throw Error(shown(path) + " was removed or cut while it was written");
  const std::string header = header_for(content);
  write_file_start(path, header);
  return content.replace(0, kHeaderBytes, header);
}

}  // namespace grundy
