#include "workflow/store/values_file.h"

#include <algorithm>

#include "workflow/store/chunk.h"

namespace grundy {

ValuesFile::ValuesFile(const Path& path, const RunSummary& run, Range heaps) : file_(Hdf5File::create(path)) {
  file_.set_text("game", run.game.name());
  file_.set_integer("first_heap", heaps.first);
  file_.set_integer("last_heap", heaps.end - 1);
  if (const auto proof = if_plain(run.proof)) {
    file_.set_integer("period", proof->period);
    file_.set_integer("preperiod", proof->preperiod);
  }
  file_.create_chunked("values", Element::kUint32, kChunkHeaps);
}

void ValuesFile::write(std::span<const Value> values) {
  for (Heap done = 0; done < std::ssize(values); done += kChunkHeaps) {
    const Heap count = std::min(kChunkHeaps, std::ssize(values) - done);
    const PackedChunk chunk = encode_chunk({written_, values.subspan(done, count)}, Element::kUint32);
    file_.write_chunk("values", written_, chunk.bytes, written_ + count);
    written_ += count;
  }
  signature_ = extend_signature(signature_, values);
}

void ValuesFile::finish() {
  file_.set_text("signature", signature_text(signature_));
  file_.close();
}

Heap first_heap_of_values_file(const Path& path) { return Hdf5File::open(path).integer("first_heap"); }

void read_values_file(const Path& path, const std::function<void(std::span<const Value>)>& take) {
  const Hdf5File file = Hdf5File::open(path);
  const Heap first = file.integer("first_heap");
  const Heap last = file.integer("last_heap");
  if (first < 0 || last < first || last > kMaxHeap) throw DamagedFile(path, "is damaged: its range cannot be right");
  std::vector<Value> values(kChunkHeaps);
  for (Heap done = 0; done <= last - first; done += kChunkHeaps) {
    if (!decode_chunk(file.read_chunk("values", done), Element::kUint32, values)) throw DamagedFile(path, "is damaged");
    take(std::span(values).first(std::min(kChunkHeaps, last - first + 1 - done)));
  }
}

}  // namespace grundy
