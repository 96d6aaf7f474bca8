#include "workflow/system/folder_lock.h"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include <fmt/format.h>

namespace grundy {
namespace {

using Sign = nlohmann::ordered_json;

constexpr std::chrono::seconds kSignInterval(5);  // at most
constexpr std::time_t kSilentSeconds = 60;        // after which a writer whose lock cannot be seen counts as ended

// The file is overwritten in one call and never cut, so a reader finds it whole.
constexpr std::size_t kSignBytes = 2048;

// Null unless the file holds a sign.
Sign sign_in(const Path& path) {
  std::string text(kSignBytes, ' ');
  if (::read(Descriptor(path, O_RDONLY).get(), text.data(), text.size()) <= 0) return nullptr;
  Sign sign = Sign::parse(text, nullptr, false);
  return sign.is_object() && sign["time"].is_number_unsigned() ? sign : nullptr;
}

Sign sign_of(const std::string& writer, const Path& path) {
  Sign sign = sign_in(path);
  return !sign.is_null() && sign["writer"] == writer ? sign : nullptr;
}

bool is_fresh(const Sign& sign) { return !sign.is_null() && sign["time"] > std::time(nullptr) - kSilentSeconds; }

}  // namespace

std::optional<FolderWriter> find_writer(const Path& folder, LockNames names) {
  const std::optional<LockView> lock = view_lock(folder / names.lock);
  if (!lock) return std::nullopt;
  const Sign sign = sign_of(lock->holder, folder / names.sign);
  if (!lock->held.value_or(is_fresh(sign))) return std::nullopt;
  return FolderWriter{lock->holder.empty() ? "another process" : lock->holder, sign};
}

std::optional<std::string> last_failure(const Path& folder, LockNames names) {
  Sign sign = sign_in(folder / names.sign);
  if (sign.is_null() || !sign["failure"].is_string()) return std::nullopt;
  return printable(sign["failure"].get<std::string>());
}

FolderLock::FolderLock(const Path& folder, LockNames names, const Notice& notice)
    : folder_(folder, O_RDONLY | O_DIRECTORY), sign_(folder / names.sign) {
  const Path path = folder / names.lock;
  // Not every file system that locks files locks folders.
  if (::flock(folder_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw in_use(path);
  file_ = std::make_unique<LockFile>(path, [path, notice, sign = sign_](const std::string& holder) {
    if (is_fresh(sign_of(holder, sign))) {
      throw Error(fmt::format("{}; if that has ended, try again once it has been silent for {} s", in_use(path).what(),
                              kSilentSeconds));
    }
    notice(shown(path) + " names " + holder + ", which shows no sign of life; taking over from it");
  });
  show_life();
  if (!file_->locked()) notice("the file system of " + shown(folder) + " has no locks: start no second writer there");
}

// Closing is not enough: a child that was forked meanwhile holds a copy of the descriptor.
FolderLock::~FolderLock() {  // NOLINT(bugprone-exception-escape): the parser is told not to throw
  if (!failed_ && holds_sign()) ::unlink(sign_.c_str());
  file_.reset();
  ::flock(folder_.get(), LOCK_UN);
}

// Signs come more often at first, while the status changes fastest.
void FolderLock::show_life(const Sign& status) {
  const Clock::time_point now = Clock::now();
  if (now < next_sign_) return;
  next_sign_ = now + std::min<Clock::duration>((now - start_) / 4, kSignInterval);
  write_sign(status);
}

void FolderLock::note_failure(const std::string& cause) {
  failed_ = holds_sign();
  // Escapes may make the text longer.
  if (failed_) write_sign({{"failure", printable(cause).substr(0, kSignBytes / 4)}});
}

bool FolderLock::holds_sign() const { return file_->is_ours() || !sign_of(this_process_text(), sign_).is_null(); }

void FolderLock::write_sign(const Sign& status) const {
  Sign sign{{"writer", this_process_text()}, {"time", std::time(nullptr)}};
  sign.update(status);
  std::string text = sign.dump(-1, ' ', false, Sign::error_handler_t::replace);
  text.resize(kSignBytes - 1, ' ');
  text += '\n';
  const Descriptor file(sign_, O_WRONLY | O_CREAT);
  [[maybe_unused]] const ssize_t written = ::write(file.get(), text.data(), text.size());
}

}  // namespace grundy
