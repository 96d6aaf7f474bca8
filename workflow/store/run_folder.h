// A run's folder, as its one writer sees it: locked, at its last sound checkpoint, and cleared of what a crash left.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "kernels/support/messages.h"
#include "workflow/store/index.h"
#include "workflow/system/folder_lock.h"

namespace grundy {

inline constexpr LockNames kRunLock{"lock", "running.json"};
inline constexpr const char* kLogFile = "checkpoints.log";

// Where a run goes unless it is given a folder.
Path default_folder(const Game& game);

// Returns the content of the folder's index. Throws InputError if the folder is not a run, and DamagedFile.
std::string read_index_file(const Path& folder);

// The game of the run in the folder, also if only its fallback is sound. Throws as read_index_file does.
Game game_of_run(const Path& folder);

// Whether a run would start here from heap 0: there is no such folder, or nothing in it was ever committed.
bool is_unstarted_folder(const Path& folder);

class RunFolder {
 public:
  // Makes the folder if there is none. Throws InputError before it changes anything.
  RunFolder(Path folder, const Game& game, const Notice& notice);

  // The last checkpoint, to be changed into the next. A new run has no heaps.
  Index& index() { return loaded_->index; }
  SegmentReader& reader() { return loaded_->reader; }

  // Throws an Error if another writer has come in, which it can if the lock file is deleted or locks do not work.
  void require_sole_writer();

  // To be called every few seconds at least; see FolderLock.
  void show_life(const nlohmann::ordered_json& status) { lock_->show_life(status); }
  void note_failure(const std::string& cause) { lock_->note_failure(cause); }

  // Makes index() the checkpoint. The one before stays as the fallback.
  void commit();

  // Calls `change`, which returns whether it has changed the layout, and commits that. The fallback stays an older
  // state. If a write fails, or less than `spare_bytes` would be left, all is undone and the reason is returned.
  std::optional<std::string> try_layout(const std::function<bool()>& change, std::uint64_t spare_bytes);

 private:
  struct Loaded {
    Loaded(const Path& folder, Index parsed, std::string bytes)
        : index(std::move(parsed)), reader(folder, index.layout), content(std::move(bytes)) {}

    Index index;
    SegmentReader reader;
    std::string content;  // of the committed index
  };

  void inspect();
  void load(const char* name, std::string content);
  void recover(const Notice& notice);
  void find_previous(const Notice& notice);
  void commit_layout();
  void remove_unused();
  void update_certificate();

  Path folder_;
  Game game_;
  std::optional<FolderLock> lock_;
  std::unique_ptr<Loaded> loaded_;
  std::set<std::int64_t> current_segments_;
  std::set<std::int64_t> previous_segments_;
};

}  // namespace grundy
