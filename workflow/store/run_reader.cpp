#include "workflow/store/run_reader.h"

#include <algorithm>

#include "kernels/rules/rules.h"
#include "kernels/sequence/replay.h"
#include "kernels/support/messages.h"
#include "workflow/store/data_set_layout.h"
#include "workflow/store/run_folder.h"

namespace grundy {

// As a source it gives heaps 0..last_heap. A run that is going removes the files of old checkpoints; any later
// checkpoint gives the same values, so the files are then taken from the latest, and the summary stays.
struct RunReader::Parts : ValueSource {
  // The files of one checkpoint.
  struct Snapshot {
    Snapshot(const Path& folder, std::string bytes, Index& index, const Settings& settings)
        : content(std::move(bytes)),
          layout(std::move(index.layout)),
          segments(folder, layout),
          replay(index.summary.game, index.summary.state, segments, settings) {}

    std::string content;
    Layout layout;
    SegmentReader segments;
    Replay replay;
  };

  Parts(Path path, std::string content, Index parsed, Settings given)
      : folder(std::move(path)),
        settings(std::move(given)),
        run_id(parsed.layout.run_id),
        snapshot(std::make_unique<Snapshot>(folder, std::move(content), parsed, settings)),
        index(std::move(parsed)) {}

  Parts(Path path, const Game& game, std::shared_ptr<const std::vector<Value>> values, Settings given)
      : folder(std::move(path)), settings(std::move(given)), run_id("none"), held(std::move(values)), index(game) {
    index.summary.statistics.append(*held);
  }

  bool move_to_latest() {
    std::optional<std::string> content = read_file(folder / kIndexFile);
    if (!content || *content == snapshot->content) return false;
    Index latest = parse_index(folder / kIndexFile, *content);
    if (latest.layout.run_id != run_id || latest.summary.last_heap() < index.summary.last_heap()) return false;
    snapshot = std::make_unique<Snapshot>(folder, std::move(*content), latest, settings);
    return true;
  }

  // Repeats `work` if it fails for a file that the run has since replaced.
  void persist(const std::function<void()>& work) {
    for (;;) {
      try {
        return work();
      } catch (const Interrupted&) {
        throw;
      } catch (const Error&) {
        if (!move_to_latest()) throw;
      }
    }
  }

  void read(Heap first, std::span<Value> values) override {
    if (held) {
      std::copy_n(held->begin() + first, values.size(), values.begin());
    } else {
      persist([&] { snapshot->replay.read(first, values); });
    }
  }

  Path folder;
  Settings settings;
  std::string run_id;
  std::unique_ptr<Snapshot> snapshot;
  std::shared_ptr<const std::vector<Value>> held;  // in its place
  Index index;
  std::optional<PeriodicSource> formula;
};

bool is_run_folder(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / kIndexFile, ignored) ||
         std::filesystem::exists(folder / kPreviousIndexFile, ignored);
}

bool names_a_folder(const std::string& name) {
  if (game_named(name)) return is_run_folder(run_folder_of(name));
  std::error_code ignored;
  return name.find('/') != std::string::npos || std::filesystem::exists(name, ignored);
}

RunReader::RunReader(const Path& named, Settings settings) {
  const Path folder = run_folder_of(named);
  std::string content = read_index_file(folder);
  Index index = parse_index(folder / kIndexFile, content);
  parts_ = std::make_unique<Parts>(folder, std::move(content), std::move(index), std::move(settings));

  // An index from another run would not match these files. Their sizes and the last value are enough to tell.
  parts_->persist([&] {
    Parts::Snapshot& snapshot = *parts_->snapshot;
    try {
      for (const Segment& segment : snapshot.layout.segments) snapshot.segments.check_size(segment);
      value_at(snapshot.segments, snapshot.layout.pieces.back().heaps.end - 1);
    } catch (const DamagedFile& damage) {
      throw DamagedFile(folder / kIndexFile, std::string("does not match its values: ") + damage.what());
    }
  });
  if (const auto& proof = summary().proof) parts_->formula.emplace(*parts_, *proof);
}

RunReader::RunReader(const Path& folder, const Game& game, std::shared_ptr<const std::vector<Value>> values,
                     Settings settings)
    : parts_(std::make_unique<Parts>(folder, game, std::move(values), std::move(settings))) {}

RunReader::~RunReader() = default;

std::unique_ptr<RunReader> RunReader::another(const Settings& settings) const {
  return has_files() ? std::make_unique<RunReader>(folder(), settings)
                     : std::make_unique<RunReader>(folder(), game(), parts_->held, settings);
}

bool RunReader::has_files() const { return parts_->snapshot != nullptr; }
const Path& RunReader::folder() const { return parts_->folder; }
const std::string& RunReader::run_id() const { return parts_->run_id; }
const Index& RunReader::index() const { return parts_->index; }
const Settings& RunReader::settings() const { return parts_->settings; }

const PeriodicSource* RunReader::formula() const { return parts_->formula ? &*parts_->formula : nullptr; }

Heap RunReader::last_known() const { return std::max(last_heap(), formula() != nullptr ? formula()->last_known() : 0); }

void RunReader::require(Heap heap) const {
  if (heap <= last_known()) return;
  if (formula() != nullptr) formula()->require(heap);
  throw InputError("heap " + with_commas(heap) + " is past the run in " + shown(folder()) + ", which goes to heap " +
                   with_commas(last_heap()) + "; extend it with grundy run");
}

std::vector<Range> RunReader::stored() const {
  const Ranges all{{0, last_heap() + 1}};
  return has_files() ? intersection(parts_->snapshot->layout.stored(), all) : all;
}

void RunReader::read(Heap first, std::span<Value> values) {
  if (values.empty()) return;
  if (first < 0) throw InputError("heap " + with_commas(first) + " is negative");
  require(first + std::ssize(values) - 1);
  const Heap within = std::clamp<Heap>(last_heap() + 1 - first, 0, std::ssize(values));
  if (within > 0) parts_->read(first, values.first(within));
  if (within < std::ssize(values)) parts_->formula.value().read(first + within, values.subspan(within));
}

RunReader::Checked RunReader::check_files() {
  // A file that has passed is not read again when the run moves on.
  std::set<std::pair<std::int64_t, std::uint32_t>> passed;
  Checked checked;
  parts_->persist([&] {
    Parts::Snapshot& snapshot = *parts_->snapshot;
    checked = {1, snapshot.content.size()};
    std::vector<Segment> segments = snapshot.layout.segments;
    const Path previous_path = folder() / kPreviousIndexFile;
    if (const std::optional<std::string> content = read_file(previous_path)) {
      const Layout previous = parse_layout(previous_path, *content);
      if (previous.run_id != run_id()) throw DamagedFile(previous_path, "is from another run");
      checked = {2, checked.bytes + content->size()};
      for (const Segment& segment : previous.segments) {
        if (std::ranges::count(segments, segment.number, &Segment::number) == 0) segments.push_back(segment);
      }
    }
    std::uint64_t total = checked.bytes;
    for (const Segment& segment : segments) total += segment.bytes;
    SegmentReader fresh(folder(), snapshot.layout);
    for (const Segment& segment : segments) {
      settings().report({"checksums"}, static_cast<Heap>(checked.bytes), static_cast<Heap>(total));
      const std::pair key(segment.number, segment.checksum);
      if (!passed.contains(key)) fresh.check_whole(segment, parts_->settings.interrupted);
      passed.insert(key);
      checked = {checked.files + 1, checked.bytes + segment.bytes};
    }
  });
  return checked;
}

}  // namespace grundy
