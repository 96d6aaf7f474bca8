#include "workflow/store/run_folder.h"

#include <algorithm>
#include <random>

#include "kernels/rules/folder_name.h"
#include "kernels/rules/rules.h"
#include "workflow/store/certificate_file.h"
#include "workflow/store/data_set_layout.h"

namespace grundy {
namespace {

// Segments are checked at the start, newest first, until this much is read; the rest when they are used.
constexpr std::uint64_t kCheckAtStartBytes = std::uint64_t{1} << 30;

struct Entries {
  std::vector<std::int64_t> segments;
  std::vector<std::string> temporaries;
  bool previous_index = false;
  bool lock = false;
  bool others = false;
};

bool is_store_file(const std::string& name) {
  return name == kIndexFile || name == kPreviousIndexFile || segment_number(name);
}

bool is_our_log(const Path& path) {
  std::error_code ignored;
  const std::string text = is_regular_file(path, ignored) ? read_file(path).value_or("") : "";
  return text.find("Z start ") != std::string::npos || text.find("Z checkpoint ") != std::string::npos;
}

Entries list(const Path& folder) {
  Entries entries;
  bool log = false;
  bool sign = false;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const Path name = entry.path().filename();
    if (const auto number = segment_number(name)) {
      entries.segments.push_back(*number);
    } else if (name.extension() == ".tmp" && (is_store_file(name.stem()) || name.stem() == kLogFile)) {
      entries.temporaries.push_back(name);
    } else if (name == kLogFile || name == kRunLock.sign) {
      (name == kLogFile ? log : sign) = true;
    } else {
      entries.previous_index |= name == kPreviousIndexFile;
      entries.lock |= name == kRunLock.lock;
      entries.others |= name != kRunLock.lock && name != "lost+found";
    }
  }
  // Without any other trace of a run, these two files are someone else's.
  entries.others |= (log || (sign && !entries.lock)) && entries.segments.empty() && !is_our_log(folder / kLogFile);
  if (error == std::errc::not_a_directory) throw InputError(shown(folder) + " is not a folder");
  if (error && error != std::errc::no_such_file_or_directory) {
    throw Error("cannot read " + shown(folder) + ": " + error.message());
  }
  return entries;
}

// Whether the folder is empty, but for what a run writes before its first commit.
bool is_unstarted(const Entries& entries) {
  return !entries.others && std::ranges::all_of(entries.segments, [](std::int64_t number) { return number == 1; });
}

std::set<std::int64_t> numbers_of(const Layout& layout) {
  std::set<std::int64_t> numbers;
  for (const Segment& segment : layout.segments) numbers.insert(segment.number);
  return numbers;
}

// For a user who named a game in the place of its folder.
std::string suggestion(const Path& missing) {
  const std::optional<Game> game = game_named(missing.filename());
  std::error_code ignored;
  if (!game || !std::filesystem::exists(default_folder(*game) / kIndexFile, ignored)) return "";
  return "; did you mean " + shown(default_folder(*game)) + "?";
}

std::string new_run_id() {
  std::random_device random;
  return signature_text(random()) + signature_text(random());
}

}  // namespace

Path default_folder(const Game& game) { return Path("runs") / folder_name(game); }

std::string read_index_file(const Path& folder) {
  if (folder.empty()) throw InputError("the name of the run's folder is empty");
  const Path path = folder / kIndexFile;
  std::optional<std::string> content = read_file(path);
  if (content && looks_like_index(*content)) return std::move(*content);

  const Entries entries = list(folder);
  if (!content && entries.lock && is_unstarted(entries)) throw InputError(shown(folder) + " has no checkpoint yet");
  if (entries.previous_index || !entries.segments.empty()) {
    if (!content) throw DamagedFile(path, "is missing");
    return std::move(*content);
  }
  if (is_data_set(folder))
    throw InputError(shown(folder) + " is a data set with no run of its own; grundy verify checks it");
  std::error_code ignored;
  throw InputError(shown(folder) + " is not a run: " +
                   (content                                    ? "grundy did not write its " + std::string(kIndexFile)
                    : std::filesystem::exists(folder, ignored) ? "it has no " + std::string(kIndexFile)
                                                               : "there is no such folder" + suggestion(folder)));
}

Game game_of_run(const Path& folder) try {
  return parse_index(folder / kIndexFile, read_index_file(folder)).summary.game;
} catch (const DamagedFile&) {
  const std::optional<std::string> previous = read_file(folder / kPreviousIndexFile);
  if (!previous) throw;
  return parse_index(folder / kPreviousIndexFile, *previous).summary.game;
}

bool is_unstarted_folder(const Path& folder) { return !folder.empty() && is_unstarted(list(folder)); }

RunFolder::RunFolder(Path folder, const Game& game, const Notice& notice) : folder_(std::move(folder)), game_(game) {
  inspect();
  make_folder(folder_);
  lock_.emplace(folder_, kRunLock, notice);

  const Entries entries = list(folder_);
  if (is_unstarted(entries)) {
    if (!entries.segments.empty()) notice(shown(folder_ / kIndexFile) + " is missing; recomputing from heap 0");
    loaded_ = std::make_unique<Loaded>(folder_, Index(game_), "");
    index().layout.run_id = new_run_id();
  } else {
    recover(notice);
    current_segments_ = numbers_of(index().layout);
    find_previous(notice);
    // A number is not used again while a reader may still know it.
    std::int64_t& next = index().layout.next_number;
    for (const std::int64_t number : entries.segments) next = std::max(next, std::min(number, kMaxHeap / 2) + 1);
    update_certificate();
  }
  remove_unused();
}

// Refuses bad input before the folder is touched. Another process may be writing, so damage counts only later.
void RunFolder::inspect() {
  refuse_data_set(folder_);
  if (is_unstarted_folder(folder_)) return;
  try {
    load(kIndexFile, read_index_file(folder_));
  } catch (const DamagedFile&) {
    loaded_.reset();
  }
}

void RunFolder::load(const char* name, std::string content) {
  if (loaded_ && loaded_->content == content) return;
  Index parsed = parse_index(folder_ / name, content);
  auto loaded = std::make_unique<Loaded>(folder_, std::move(parsed), std::move(content));
  try {
    std::uint64_t budget = kCheckAtStartBytes;
    const std::vector<Segment>& segments = loaded->index.layout.segments;
    for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
      loaded->reader.check_size(*segment);
      if (segment->bytes > budget) continue;
      budget -= segment->bytes;
      loaded->reader.check_whole(*segment);
    }
  } catch (const DamagedFile& damage) {
    throw DamagedFile(folder_ / name, std::string("does not match its values: ") + damage.what());
  }
  const Game& found = loaded->index.summary.game;
  if (found != game_) {
    throw InputError(shown(folder_) + " holds a run of " + quoted(found.name()) + ", not of " + quoted(game_.name()) +
                     "; choose another folder");
  }
  loaded_ = std::move(loaded);
}

void RunFolder::recover(const Notice& notice) {
  try {
    load(kIndexFile, read_index_file(folder_));
  } catch (const DamagedFile& damage) {
    try {
      load(kPreviousIndexFile, read_file(folder_ / kPreviousIndexFile).value_or(""));
    } catch (const DamagedFile&) {
      throw Error(std::string(damage.what()) + "; no earlier checkpoint is sound, so restore the file from a copy");
    }
    notice(std::string(damage.what()) + "; falling back to the checkpoint at heap " +
           with_commas(index().summary.last_heap()) + " and recomputing from there");
    write_file_atomically(folder_ / kIndexFile, loaded_->content);
  }
}

void RunFolder::find_previous(const Notice& notice) {
  const Path path = folder_ / kPreviousIndexFile;
  const std::optional<std::string> content = read_file(path);
  if (!content) return;
  try {
    const Layout layout = parse_layout(path, *content);
    if (layout.run_id != index().layout.run_id) throw DamagedFile(path, "is from another run");
    for (const Segment& segment : layout.segments) reader().check_size(segment);
    previous_segments_ = numbers_of(layout);
  } catch (const DamagedFile& damage) {
    notice(std::string(damage.what()) + "; dropping the fallback, since the latest checkpoint is sound");
    remove_file(path);
  }
}

void RunFolder::require_sole_writer() {
  // A writer that came and went while the lock file was missing has left a different index.
  if (lock_ && !lock_->confirm() && read_file(folder_ / kIndexFile).value_or("") != loaded_->content) {
    throw Error("another process has written to " + shown(folder_) + "; the same command resumes from its checkpoint");
  }
}

void RunFolder::commit() {
  if (!loaded_->content.empty()) {
    write_file_atomically(folder_ / kPreviousIndexFile, loaded_->content);
    previous_segments_ = current_segments_;
  }
  commit_layout();
  update_certificate();
}

std::optional<std::string> RunFolder::try_layout(const std::function<bool()>& change, std::uint64_t spare_bytes) {
  Layout& layout = index().layout;
  const Layout before = layout;
  const Path path = folder_ / kIndexFile;
  const std::string committed = loaded_->content;
  try {
    if (!change()) return std::nullopt;
    // The fallback keeps the files that were replaced, so the next checkpoint must fit beside old and new.
    require_room(temporary_name(path), spare_bytes + 2 * committed.size());
    commit_layout();
    return std::nullopt;
  } catch (const FileError& error) {
    if (read_file(path) != committed) throw;
    layout.segments = before.segments;
    layout.pieces = before.pieces;
    reader().close_files();
    require_sole_writer();
    remove_unused();
    return error.what();
  }
}

void RunFolder::commit_layout() {
  require_sole_writer();
  const Path path = folder_ / kIndexFile;
  std::string content = write_index(temporary_name(path), index());
  commit_file(temporary_name(path), path);
  loaded_->content = std::move(content);
  current_segments_ = numbers_of(index().layout);
  remove_unused();
}

void RunFolder::remove_unused() {
  const Entries entries = list(folder_);
  for (const std::string& name : entries.temporaries) remove_file(folder_ / name);
  for (const std::int64_t number : entries.segments) {
    if (!current_segments_.contains(number) && !previous_segments_.contains(number)) {
      remove_file(folder_ / segment_name(number));
    }
  }
}

// The files follow the index, so that they never speak of heaps that are not committed.
void RunFolder::update_certificate() {
  const std::optional<Proof>& proof = index().summary.proof;
  for (const std::string_view name : kCertificateFiles) {
    const std::optional<std::string> found = read_file(folder_ / name);
    if (proof && name == certificate_name(*proof)) {
      const std::string text = certificate_json(game_, *proof);
      if (found != text) write_file_atomically(folder_ / name, text);
    } else if (found) {
      remove_file(folder_ / name);
    }
  }
}

}  // namespace grundy
