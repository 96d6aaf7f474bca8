#include "kernels/sequence/split_reader.h"

#include <map>

#include "kernels/support/crew.h"

namespace grundy {
namespace {

constexpr Heap kLongestPiece = Heap{1} << 30;  // about a minute of recomputing, after which the run can be saved
constexpr Heap kLongestStoredPiece = Heap{1} << 22;

}  // namespace

// Reads pieces in either direction. Going down, each piece would be recomputed from the same distant waypoint. So on
// its first way through a stretch the reader keeps waypoints of its own, one before each later piece if there is room.
class SplitReader::Reader : private Archive {
 public:
  Reader(const Game& game, const SequenceState& state, Archive& archive, std::mutex& mutex, const Settings& settings,
         Heap most_marks)
      : archive_(archive),
        mutex_(mutex),
        mark_length_(state.waypoint_length),
        most_marks_(most_marks),
        replay_(game, state, *this, settings) {}

  History read_up(Range heaps) { return {replay_, 0, heaps.first, heaps.end}; }

  // The next piece is expected to start `piece` heaps earlier.
  History read_down(Range heaps, Heap piece) {
    std::erase_if(marks_, [&](const auto& mark) { return mark.first > heaps.first; });
    Heap gap = heaps.first;
    for (const Range& range : stored()) {
      if (range.first <= heaps.first && range.size() >= mark_length_) gap = heaps.first - range.end;
    }
    const Heap room = most_marks_ - std::ssize(marks_);
    const Heap step = piece * (std::max(gap / (room + 1), mark_length_) / piece + 1);
    for (Heap back = std::min(room, (gap - mark_length_) / step); back > 0; --back) {
      const Heap end = heaps.first - back * step;
      marks_.emplace(end, read_up({end - mark_length_, end}));
    }
    return read_up(heaps);
  }

 private:
  Ranges stored() const override {
    const std::lock_guard lock(mutex_);
    std::vector<Range> ranges = archive_.stored();
    for (const auto& [end, mark] : marks_) ranges.push_back({end - mark_length_, end});
    return joined(std::move(ranges));
  }

  void read(Heap first, std::span<Value> values) override {
    const Range heaps{first, first + std::ssize(values)};
    const auto part_for = [&](Range part) { return values.subspan(part.first - first, part.size()); };
    for (const auto& [end, mark] : marks_) {
      const Range part = overlap(heaps, {end - mark_length_, end});
      if (part.size() > 0) mark.copy(part.first, part_for(part));
    }
    const std::lock_guard lock(mutex_);
    for (const Range& part : intersection(archive_.stored(), {heaps})) archive_.read(part.first, part_for(part));
  }

  Archive& archive_;
  std::mutex& mutex_;
  const Heap mark_length_;
  const Heap most_marks_;
  std::map<Heap, History> marks_;  // by their ends
  Replay replay_;
};

SplitReader::SplitReader(const Game& game, const SequenceState& state, Heap heap, Archive& archive, Settings settings,
                         Heap room)
    : heap_(heap),
      most_removed_(as_octal(game).value().leave_two.back()),
      archive_(archive),
      settings_(std::move(settings)) {
  // Half of a pair's room at least is left after its replays. That goes in thirds to its two pieces and its marks.
  const Heap replays = 2 * std::max<Heap>(Replay::most_held(state), 1);
  const Heap pairs = std::clamp<Heap>(room / (2 * replays), 1, (crew_size(settings_) + 1) / 2);
  const Heap left = std::max(room / pairs - replays, room / pairs / 2);
  piece_ = std::clamp<Heap>(left / 3, 1, kLongestPiece);

  Settings alone = settings_;
  alone.threads = 1;
  alone.progress = {};
  alone.interrupted = [this] { return stopped(); };
  for (Heap i = 0; i < 2 * pairs; ++i) {
    const Heap most_marks = (left - 2 * piece_) / std::max<Heap>(state.waypoint_length, 1);
    readers_.push_back(std::make_unique<Reader>(game, state, archive, archive_mutex_, alone, most_marks));
  }
}

SplitReader::~SplitReader() = default;

// Only the calling thread may ask the settings. It tells the others by throwing.
bool SplitReader::stopped() {
  if (std::this_thread::get_id() == caller_) settings_.poll();
  return halted_;
}

// One for each pair of readers, which goes on from its last piece wherever that can be.
std::vector<Range> SplitReader::next_pieces(const Ranges& parts) const {
  const std::size_t pairs = readers_.size() / 2;
  const Heap first = parts.front().first;
  const auto band_end = static_cast<Heap>(2 * std::bit_floor(static_cast<std::uint64_t>(first)));

  // The splits whose parts are both stored come before any that must be recomputed. Long pieces would save them
  // nothing.
  const Ranges stored = archive_.stored();
  const auto newest = std::ranges::lower_bound(stored, heap_, {}, &Range::end);
  const Heap stored_end = std::min(stored.front().end, heap_ - newest->first - most_removed_);
  const Heap piece = first < stored_end ? std::min(piece_, kLongestStoredPiece) : piece_;
  std::vector<Range> regions =
      intersection(parts, {{0, first < stored_end ? std::min(band_end, stored_end) : band_end}});
  while (regions.size() < pairs) {
    const auto longest = std::ranges::max_element(regions, {}, &Range::size);
    if (longest->size() < 2) break;
    const Range later{longest->first + longest->size() / 2, longest->end};
    longest->end = later.first;
    regions.insert(longest + 1, later);
  }
  regions.resize(std::min(regions.size(), pairs));
  for (Range& region : regions) region.end = std::min(region.end, region.first + piece);
  return regions;
}

std::vector<SplitPiece> SplitReader::read(const Ranges& parts) {
  const std::vector<Range> ranges = next_pieces(parts);
  read_.clear();
  read_.resize(2 * ranges.size());
  caller_ = std::this_thread::get_id();
  halted_ = false;
  parallel_for(crew_size(settings_), std::ssize(read_), [&](std::int64_t i) {
    const Range small = ranges[i / 2];
    const Range large{std::max<Heap>(heap_ - most_removed_ - small.end, 0), heap_ - small.first + 1};
    try {
      read_[i] = i % 2 == 0 ? readers_[i]->read_up(small) : readers_[i]->read_down(large, piece_);
    } catch (...) {
      if (!halted_.exchange(true)) throw;
    }
  });
  const auto values_of = [](const History& read) {
    const Heap first = read.size() - read.held();
    return ValuesOfHeaps{first, {read.view().at(first), static_cast<std::size_t>(read.held())}};
  };
  std::vector<SplitPiece> pieces;
  for (std::size_t i = 0; i < read_.size(); i += 2) pieces.push_back({values_of(read_[i]), values_of(read_[i + 1])});
  return pieces;
}

}  // namespace grundy
