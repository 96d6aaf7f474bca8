#include "kernels/runs/store/run_status.h"

#include <algorithm>
#include <ctime>

#include "kernels/runs/store/json_fields.h"
#include "kernels/runs/system/folder_lock.h"

namespace grundy {
namespace {

constexpr double kStatusSeconds = 5;  // at most, between two writes
constexpr Heap kSilentSeconds = 60;   // after which a writer whose lock cannot be seen counts as ended

// The file is overwritten in one call and never cut, so a reader finds it whole.
constexpr std::size_t kStatusBytes = 512;

}  // namespace

Pace pace_of(const Forecast& forecast) {
  return {forecast.heaps_a_second, forecast.calming.seconds, !forecast.settled};
}

StatusFile::~StatusFile() { ::unlink(path_.c_str()); }

void StatusFile::update(const RunStatus& status, double seconds) {
  if (seconds < next_seconds_) return;
  next_seconds_ = seconds + std::min(seconds / 4, kStatusSeconds);
  Json json{{"writer", this_process_text()}, {"time", std::time(nullptr)}, {"to", status.to}, {"heap", status.proved}};
  if (const auto& pace = status.pace) {
    json.update({{"rate", pace->heaps_a_second}, {"seconds_left", pace->seconds_left}, {"at_least", pace->at_least}});
  }
  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize(kStatusBytes - 1, ' ');
  text += '\n';
  const Descriptor file(path_, O_WRONLY | O_CREAT);
  [[maybe_unused]] const ssize_t written = ::write(file.get(), text.data(), text.size());
}

std::optional<RunWriter> writer_of(const Path& folder) {
  const std::optional<LockView> lock = view_lock(folder / "lock");
  if (!lock || lock->held == false) return std::nullopt;
  RunWriter writer{lock->holder.empty() ? "another process" : lock->holder, std::nullopt};
  bool heard_lately = false;
  try {
    const Json json = parse_json(read_file(folder / kStatusFile).value_or(""));
    if (text_at(json, "writer") == lock->holder) {
      heard_lately = std::time(nullptr) < integer_at(json, "time") + kSilentSeconds;
      RunStatus& status = writer.status.emplace(RunStatus{integer_at(json, "to"), integer_at(json, "heap"), {}});
      if (json.contains("rate")) status.pace = Pace{json.at("rate"), json.at("seconds_left"), json.at("at_least")};
    }
  } catch (const std::exception&) {
    writer.status.reset();
  }
  return lock->held.value_or(heard_lately) ? std::optional(writer) : std::nullopt;
}

}  // namespace grundy
