#include "workflow/store/value_store.h"

#include <algorithm>
#include <set>

#include "kernels/sequence/settings.h"
#include "kernels/support/crew.h"

namespace grundy {
namespace {

// A longer history could not be compressed within the seconds that a stop allows, so it is stored as it is proved.
constexpr Heap kMostHeapsAtCheckpoint = Heap{3} << 26;

constexpr Heap kMostForgotten = 8;  // a segment is rewritten once more than one heap in this many is forgotten

}  // namespace

ValueStore::ValueStore(Path folder, Layout& layout, SegmentReader& reader, Keep keep, int threads)
    : folder_(std::move(folder)), layout_(layout), reader_(reader), keep_(keep), threads_(threads) {
  for (const Piece& piece : layout_.pieces) element_ = std::max(element_, piece.element);
}

ValueStore::~ValueStore() { reader_.set_writer(nullptr); }

void ValueStore::plan(const SequenceState& state) {
  grid_ = WaypointGrid(state);
  const Heap moving = state.whole() ? state.size : state.size - state_to_store(state).window_first;
  take_all_ = keep_ == Keep::kAll || state.spills || moving > kMostHeapsAtCheckpoint;
}

Sink::Update ValueStore::prepare(const Chunk& chunk) {
  if (!take_all_ && !grid_.contains(chunk.first)) return {};
  return [this, packed = encode_chunk(chunk, element_)] { add(packed); };
}

void ValueStore::add(const PackedChunk& packed) {
  if (!writer_) {
    writer_ = std::make_unique<SegmentWriter>(folder_, layout_);
    reader_.set_writer(writer_.get());
  }
  if (packed.element >= element_) {
    element_ = packed.element;
    writer_->add(packed, layout_.pieces);
    return;
  }
  // An earlier chunk of the same batch was the first to need a wider element.
  std::vector<Value> values(kChunkHeaps);
  decode_chunk(packed.bytes, packed.element, values);
  const Chunk chunk{packed.heaps.first,
                    std::span(values).subspan(packed.heaps.first % kChunkHeaps, packed.heaps.size())};
  writer_->add(encode_chunk(chunk, element_), layout_.pieces);
}

void ValueStore::fill(const Ranges& wanted, ValueSource& source) {
  const Heap batch = kChunkHeaps * std::clamp(4 * threads_, 8, 64);
  std::vector<Value> values;
  for (Range rest : difference(wanted, layout_.stored())) {
    while (rest.size() > 0) {
      const Range part{rest.first, std::min(rest.end, rest.first - rest.first % kChunkHeaps + batch)};
      values.resize(part.size());
      source.read(part.first, values);
      std::vector<PackedChunk> all_packed;
      for (; rest.first < part.end; rest.first = all_packed.back().heaps.end)
        all_packed.emplace_back().heaps = first_chunk_of(rest);
      parallel_for(threads_, std::ssize(all_packed), [&](std::int64_t number) {
        const Range heaps = all_packed[number].heaps;
        const Chunk chunk{heaps.first, std::span(values).subspan(heaps.first - part.first, heaps.size())};
        all_packed[number] = encode_chunk(chunk, element_);
      });
      for (const PackedChunk& packed : all_packed) add(packed);
    }
  }
}

void ValueStore::seal(const Ranges& wanted) {
  if (writer_) {
    reader_.trust(layout_.segments.emplace_back(writer_->finish()));
    reader_.set_writer(nullptr);
    writer_.reset();
  }
  std::vector<Piece> kept;
  std::set<std::int64_t> used;
  for (const Piece& piece : layout_.pieces) {
    for (const Range& part : intersection({piece.heaps}, wanted)) {
      kept.push_back({part, piece.segment, piece.element, piece.offset + part.first - piece.heaps.first});
      used.insert(piece.segment);
    }
  }
  layout_.pieces = std::move(kept);
  std::erase_if(layout_.segments, [&](const Segment& segment) { return !used.contains(segment.number); });
  reader_.close_files();  // or removed files would keep their space
}

Range ValueStore::wasteful_segment(Range window) const {
  for (Heap place = 0; place < std::ssize(layout_.segments); ++place) {
    const Segment& segment = layout_.segments[place];
    Heap forgotten = segment.heaps;
    bool in_window = false;
    for (const Piece& piece : layout_.pieces) {
      if (piece.segment != segment.number) continue;
      forgotten -= piece.heaps.size();
      in_window |= piece.heaps.end > window.first && piece.heaps.first < window.end;
    }
    if (!in_window && forgotten > segment.heaps / kMostForgotten) return {place, place + 1};
  }
  return {};
}

bool ValueStore::tidy(std::size_t most_segments, Range window, const std::function<bool()>& interrupted) {
  for (bool changed = false;; changed = true) {
    std::vector<std::uint64_t> sizes(layout_.segments.size());
    std::ranges::transform(layout_.segments, sizes.begin(), &Segment::bytes);
    Range places = wasteful_segment(window);
    if (places.size() == 0) places = choose_merge(sizes, most_segments);
    if (places.size() == 0) return changed;

    // On a disk that is nearly full, the space is better spent on checkpoints.
    std::uint64_t bytes = 0;
    for (Heap place = places.first; place < places.end; ++place) bytes += sizes[place];
    if (free_bytes(folder_).value_or(2 * bytes) < 2 * bytes) return changed;
    try {
      rewrite(places, interrupted);
    } catch (const Interrupted&) {
      return changed;
    }
  }
}

void ValueStore::rewrite(Range places, const std::function<bool()>& interrupted) {
  constexpr std::uint64_t kSyncBytes = 1 << 28;  // a stop never waits for more than this to reach the disk
  const auto first = layout_.segments.begin() + places.first;
  const auto end = layout_.segments.begin() + places.end;
  std::for_each(first, end, [&](const Segment& segment) { reader_.check_whole(segment, interrupted); });

  std::vector<Range> moved;
  std::vector<Piece> pieces;
  for (const Piece& piece : layout_.pieces) {
    if (std::ranges::find(first, end, piece.segment, &Segment::number) != end) {
      moved.push_back(piece.heaps);
    } else {
      pieces.push_back(piece);
    }
  }
  SegmentWriter writer(folder_, layout_);
  std::uint64_t synced = 0;
  for (Range rest : joined(std::move(moved))) {
    for (; rest.size() > 0; rest.first = first_chunk_of(rest).end) {
      if (interrupted()) throw Interrupted();
      writer.add(reader_.chunk(first_chunk_of(rest)), pieces);
      if (writer.bytes() - synced < kSyncBytes) continue;
      sync_path(temporary_name(folder_ / segment_name(writer.number())));
      synced = writer.bytes();
    }
  }
  *first = writer.finish(interrupted);
  reader_.trust(*first);
  reader_.close_files();
  layout_.segments.erase(first + 1, end);
  layout_.pieces = std::move(pieces);
}

}  // namespace grundy
