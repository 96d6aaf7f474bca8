// Keeps other writers of a folder out, be they in this process, in another, or on another host.
// It locks the folder itself, which cannot be deleted from under its writer, and a file in it. Since locks may not
// reach between hosts, the writer also renews a second file as a sign of life, and others keep out while that is fresh.
#pragma once

#include <chrono>

#include <nlohmann/json.hpp>

#include "kernels/support/messages.h"
#include "workflow/system/lock_file.h"

namespace grundy {

// Within the folder.
struct LockNames {
  const char* lock;
  const char* sign;
};

struct FolderWriter {
  std::string name;               // such as "process 7 on node3"
  nlohmann::ordered_json status;  // its last sign of life; null if there is none
};

// The process that is writing the folder, if there is one.
std::optional<FolderWriter> find_writer(const Path& folder, LockNames names);

// Why the folder's last writer failed, if it did.
std::optional<std::string> last_failure(const Path& folder, LockNames names);

class FolderLock {
 public:
  // `notice` is told where a second writer cannot be ruled out. Throws an Error that names the holder.
  FolderLock(const Path& folder, LockNames names, const Notice& notice);
  ~FolderLock();

  bool confirm() { return file_->confirm(); }

  // To be called every few seconds at least. The fields of `status` go into the sign. A failure is passed over.
  void show_life(const nlohmann::ordered_json& status = nlohmann::ordered_json::object());

  // Leaves the sign behind, with the cause in it. Its file is written in place, so a full disk does not prevent that.
  void note_failure(const std::string& cause);

 private:
  using Clock = std::chrono::steady_clock;

  bool holds_sign() const;
  void write_sign(const nlohmann::ordered_json& status) const;

  Descriptor folder_;
  Path sign_;
  std::unique_ptr<LockFile> file_;
  bool failed_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_sign_ = start_;
};

}  // namespace grundy
