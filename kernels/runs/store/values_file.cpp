#include "kernels/runs/store/values_file.h"

#include <algorithm>

#include "kernels/runs/store/chunk.h"

namespace grundy {

ValuesFile::ValuesFile(const Path& path, const RunSummary& run, Range heaps) : file_(Hdf5File::create(path)) {
  file_.set_text("game", run.game.name());
  file_.set_integer("first_heap", heaps.first);
  file_.set_integer("last_heap", heaps.end - 1);
  if (run.period) {
    file_.set_integer("period", run.period->period);
    file_.set_integer("preperiod", run.period->preperiod);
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

}  // namespace grundy
