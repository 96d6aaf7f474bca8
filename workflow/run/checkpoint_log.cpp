#include "workflow/run/checkpoint_log.h"

#include <unistd.h>

#include <charconv>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "kernels/sequence/statistics/statistics_search.h"
#include "kernels/support/errors.h"
#include "workflow/system/host.h"

namespace grundy {
namespace {

// Of more records than this between two checkpoints, or more rare heaps, only the last gets a line.
constexpr int kMostListed = 20;

bool is_of_kind(std::string_view line, std::string_view kind) {
  const std::size_t space = line.find(' ');
  return space != std::string_view::npos && line.substr(space + 1).starts_with(kind);
}

// A blank must follow it: a line that was cut short runs on into the next.
std::optional<Heap> number_in(std::string_view line, std::string_view key) {
  const std::size_t at = line.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  Heap number = -1;
  const char* after = std::from_chars(line.data() + at + key.size(), &line.back(), number).ptr;
  return number >= 0 && number <= kMaxHeap && *after == ' ' ? std::optional(number) : std::nullopt;
}

std::vector<std::string> whole_lines_of(const Path& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !file.eof();) lines.push_back(line + '\n');
  return lines;
}

std::string standing_text(const Statistics& statistics, const std::optional<RareHeaps>& rare) {
  return fmt::format(" heap={} max={}{}", statistics.size - 1, statistics.max_value(),
                     rare ? fmt::format(" rare={}", rare->count) : "");
}

std::string finds_text(const std::string& lead, const std::function<void(const Found&)>& search) {
  std::string lines;
  Heap count = 0;
  std::pair<Heap, Value> last;
  search([&](Heap heap, Value value) {
    last = {heap, value};
    if (++count <= kMostListed) lines += fmt::format("{} heap={} value={}\n", lead, heap, value);
  });
  if (count <= kMostListed) return lines;
  return fmt::format("{} heap={} value={} unlisted={}\n", lead, last.first, last.second, count - 1);
}

// Drops every other checkpoint of the older half, and then the oldest lines until an eighth of the room is free.
void shorten(const Path& path) {
  const std::vector<std::string> lines = whole_lines_of(path);
  std::string text;
  int checkpoints = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i >= lines.size() / 2 || !is_of_kind(lines[i], "checkpoint ") || checkpoints++ % 2 == 0) text += lines[i];
  }
  constexpr std::size_t kKeptBytes = kMostLogBytes / 8 * 7;
  if (text.size() > kKeptBytes) text.erase(0, text.find('\n', text.size() - kKeptBytes) + 1);
  write_file_atomically(path, text);
}

}  // namespace

CheckpointLog::CheckpointLog(const Path& folder, const RunSummary& resumed, Heap to)
    : path_(folder / kLogFile), logged_size_(resumed.statistics.size) {
  const Statistics& statistics = resumed.statistics;
  start_line_ = fmt::format("{} start{} to={} process={} host={}\n", utc_text(std::time(nullptr)),
                            logged_size_ > 0 ? standing_text(statistics, statistics.rare(resumed.game)) : "", to,
                            ::getpid(), printable(host_name()));
}

void CheckpointLog::note_start() { append(std::exchange(start_line_, "")); }

void CheckpointLog::note_failure(const std::string& cause) {
  append(
      fmt::format("{}{} failure {}\n", std::exchange(start_line_, ""), utc_text(std::time(nullptr)), printable(cause)));
}

void CheckpointLog::add(const RunSummary& run, ValueSource& values, double seconds) try {
  const Statistics& statistics = run.statistics;
  const Provenance& made = run.provenance;
  const std::string time = utc_text(made.time.value_or(0));
  const Range added{std::exchange(logged_size_, statistics.size), statistics.size};
  const double rate = static_cast<double>(added.size()) / (seconds - std::exchange(logged_seconds_, seconds));
  const std::optional<RareHeaps> rare = statistics.rare(run.game);

  std::string text = std::exchange(start_line_, "");
  if (added.first > 0) {
    text += finds_text(time + " record", [&](const Found& found) { find_records(statistics, added, found); });
  }
  if (added.first > 0 && rare) {
    // Under another mask than the engine's they may have to be recomputed, which a stop or the memory may not allow.
    const auto last_alone = [&] { return fmt::format("{} rare heap={}\n", time, rare->last); };
    try {
      text += finds_text(time + " rare", [&](const Found& found) {
        find_heaps(statistics, values, added, is_rare_under(rare->mask), found);
      });
    } catch (const Interrupted&) {
      text += last_alone();
    } catch (const MemoryError&) {
      text += last_alone();
    }
  }
  append(text + fmt::format("{} checkpoint{} rate={:.0f} host={} threads={} simd={} processor=\"{}\"{}\n", time,
                            standing_text(statistics, rare), rate, printable(host_name()), made.threads,
                            made.simd_target, made.processor,
                            run.stopped == Stopped::kNot ? "" : " stopped=" + name_of(run.stopped)));
} catch (const std::bad_alloc&) {
  return;  // the checkpoint stands without its lines
}

void CheckpointLog::append(const std::string& lines) const {
  std::error_code missing;
  try {
    if (std::filesystem::file_size(path_, missing) + lines.size() > kMostLogBytes && !missing) shorten(path_);
  } catch (const FileError&) {
    return;
  }
  std::ofstream(path_, std::ios::app) << lines;
}

std::optional<Standing> standing_at(const Path& folder, std::time_t time) {
  const std::string then = utc_text(time);
  std::optional<Standing> standing;
  for (const std::string& line : whole_lines_of(folder / kLogFile)) {
    const std::optional<Heap> heap = number_in(line, " heap=");
    if (line.find("Z ") + 1 != then.size() ||
        !(is_of_kind(line, "start ") || (heap && is_of_kind(line, "checkpoint "))))
      continue;
    const std::string written = line.substr(0, then.size());
    if (standing && written > then && heap) continue;  // a start without a heap begins a new run
    standing = {written > then ? std::optional(printable(written)) : std::nullopt, heap.value_or(-1) + 1,
                number_in(line, " rare=")};
  }
  return standing;
}

}  // namespace grundy
