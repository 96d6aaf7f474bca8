// The values of a run that is going: it takes them in as a sink, and keeps those that the run's mode asks for.
// Nothing here counts until an index that names its files is committed.
#pragma once

#include <functional>
#include <memory>

#include "workflow/store/segments.h"
#include "workflow/store/summary.h"

namespace grundy {

class ValueStore : public Sink {
 public:
  // `reader` reads `layout`, which this store changes. Both must outlive it.
  ValueStore(Path folder, Layout& layout, SegmentReader& reader, Keep keep, int threads);
  ~ValueStore() override;

  // Chooses which of the next chunks to keep. Not to be called during a `prepare`.
  void plan(const SequenceState& state);
  Update prepare(const Chunk& chunk) override;

  // Stores, from `source`, whatever is missing of `wanted`. The sink must be past those heaps.
  void fill(const Ranges& wanted, ValueSource& source);

  // The size of the segment that is being written.
  std::uint64_t unsealed_bytes() const { return writer_ ? writer_->bytes() : 0; }

  // Finishes that segment, and forgets all heaps but `wanted`.
  void seal(const Ranges& wanted);

  // After `seal`: merges segments if they are too many, and rewrites those that hold much that is forgotten, unless
  // they hold part of `window` and so will soon change again. It ends early, with nothing lost, once `interrupted`
  // says so. True if the layout changed.
  bool tidy(std::size_t most_segments, Range window, const std::function<bool()>& interrupted);

 private:
  void add(const PackedChunk& packed);
  Range wasteful_segment(Range window) const;
  void rewrite(Range places, const std::function<bool()>& interrupted);

  Path folder_;
  Layout& layout_;
  SegmentReader& reader_;
  Keep keep_;
  int threads_;
  bool take_all_ = true;
  WaypointGrid grid_;
  Element element_ = Element::kUint8;  // never narrows, so that pieces stay few
  std::unique_ptr<SegmentWriter> writer_;
};

}  // namespace grundy
