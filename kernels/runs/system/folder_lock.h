// Keeps other writers, in this process or another, out. The system releases a lock if its process dies.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kernels/runs/system/descriptor.h"
#include "kernels/runs/system/files.h"
#include "kernels/support/messages.h"

namespace grundy {

// As a lock file names it: "process 7 on node3".
std::string this_process_text();

struct LockView {
  std::string holder;        // empty if the file names none
  std::optional<bool> held;  // unknown without locks, and if it seems free but the holder is on another host
};

// Nothing if there is no such file. It never keeps a writer out.
std::optional<LockView> view_lock(const Path& path);

// A file that exists, and names its holder, while it is locked.
class LockFile {
 public:
  // Throws an Error that names the holder.
  explicit LockFile(Path path);
  ~LockFile();

  // False on a file system without locks.
  bool locked() const { return locked_; }

  // Whom the file named before, if that was a process on another host; else empty.
  const std::string& foreign_holder() const { return foreign_holder_; }

  // False if the file was deleted; it is then locked again. Throws an Error if another process has taken it.
  bool confirm();

 private:
  void take();
  bool is_ours() const;

  Path path_;
  std::string holder_;
  std::string foreign_holder_;
  std::unique_ptr<Descriptor> file_;
  bool locked_ = true;
};

// Locks the folder itself, which cannot be deleted from under its writer, and a file in it. Only the file counts for
// the first release, and between the hosts of a network file system.
class FolderLock {
 public:
  // `notice` is told where a second writer cannot be ruled out. Throws an Error that names the holder.
  FolderLock(const Path& folder, const std::string& name, const Notice& notice);
  ~FolderLock();

  bool confirm() { return file_->confirm(); }

 private:
  Descriptor folder_;
  std::unique_ptr<LockFile> file_;
};

}  // namespace grundy
