#include "kernels/runs/system/folder_lock.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include <fmt/format.h>

#include "kernels/runs/system/host.h"

namespace grundy {
namespace {

constexpr int kKernelNotSupported = 524;  // ENOTSUPP, which has no name outside the kernel; Cray's DVS returns it

std::string holder_in(const Descriptor& file) {
  std::string holder(300, ' ');
  holder.resize(std::max<ssize_t>(::pread(file.get(), holder.data(), holder.size(), 0), 0));
  return holder.ends_with('\0') ? "" : printable(holder);
}

Error in_use(const Path& file) {
  const std::string holder = holder_in(Descriptor(file, O_RDONLY));
  return Error(shown(file.parent_path()) + " is in use by " + (holder.empty() ? "another process" : holder));
}

bool is_on_this_host(const std::string& holder) { return holder.ends_with(" on " + printable(host_name())); }

// Waits out a view_lock, which holds the lock for a moment. Returns as flock does.
int lock_past_viewers(const Descriptor& file) {
  for (int tries = 0; tries < 20; ++tries) {
    if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return 0;
    if (errno != EWOULDBLOCK) return -1;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return ::flock(file.get(), LOCK_EX | LOCK_NB);
}

}  // namespace

std::string this_process_text() { return fmt::format("process {} on {}", ::getpid(), printable(host_name())); }

std::optional<LockView> view_lock(const Path& path) {
  const Descriptor file(path, O_RDONLY);
  if (file.get() < 0) return std::nullopt;
  LockView view{holder_in(file), std::nullopt};
  if (::flock(file.get(), LOCK_SH | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) view.held = true;
  } else if (is_on_this_host(view.holder)) {
    view.held = false;
  }
  return view;
}

LockFile::LockFile(Path path) : path_(std::move(path)), holder_(this_process_text()) { take(); }

LockFile::~LockFile() {
  if (is_ours()) ::unlink(path_.c_str());
}

void LockFile::take() {
  // The last holder may remove the file between the open and the lock.
  do {
    auto file = std::make_unique<Descriptor>(path_, O_RDWR | O_CREAT);
    if (file->get() < 0) throw_file_error("write", path_);
    if (lock_past_viewers(*file) != 0) {
      if (errno == EWOULDBLOCK) throw in_use(path_);
      if (errno != ENOSYS && errno != ENOLCK && errno != EOPNOTSUPP && errno != kKernelNotSupported) {
        throw_file_error("lock", path_);
      }
      locked_ = false;
    }
    file_ = std::move(file);
  } while (!is_ours());

  const std::string earlier = holder_in(*file_);
  if (!is_on_this_host(earlier)) foreign_holder_ = earlier;
  // A full disk is no reason to refuse the lock. A name that is half written ends in a zero byte, and counts as none.
  [[maybe_unused]] const bool named = ::ftruncate(file_->get(), 0) == 0 &&
                                      ::ftruncate(file_->get(), std::ssize(holder_)) == 0 &&
                                      ::write(file_->get(), holder_.data(), holder_.size()) > 0;
}

bool LockFile::is_ours() const {
  struct stat opened = {};
  struct stat named = {};
  return file_ && ::fstat(file_->get(), &opened) == 0 && ::stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool LockFile::confirm() {
  const bool ours = is_ours();
  // Where locks do not work between hosts, only another name in the file shows that a second writer has come. The file
  // is then that writer's, and must not be removed.
  if (const std::string named = ours ? holder_in(*file_) : holder_in(Descriptor(path_, O_RDONLY));
      !named.empty() && named != holder_) {
    file_.reset();
    throw in_use(path_);
  }
  if (!ours) take();
  return ours;
}

FolderLock::FolderLock(const Path& folder, const std::string& name, const Notice& notice)
    : folder_(folder, O_RDONLY | O_DIRECTORY) {
  // Not every file system that locks files locks folders.
  if (::flock(folder_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw in_use(folder / name);
  file_ = std::make_unique<LockFile>(folder / name);
  if (!file_->locked()) notice("the file system of " + shown(folder) + " has no locks: start no second writer there");
  if (!file_->foreign_holder().empty()) {
    notice(shown(folder / name) + " names " + file_->foreign_holder() +
           "; unless that has ended, locks here do not reach between hosts (as with Lustre's localflock): stop it");
  }
}

// Closing is not enough: a child that was forked meanwhile holds a copy of the descriptor.
FolderLock::~FolderLock() {
  file_.reset();
  ::flock(folder_.get(), LOCK_UN);
}

}  // namespace grundy
