// Reads a run folder, also while a run is going: it describes the checkpoint that was the latest when it was opened.
// It never writes. Each file is checked before it is used. One thread at a time may use a reader; open more for more.
#pragma once

#include <memory>

#include "kernels/period/periodic_source.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/value_source.h"
#include "workflow/store/index.h"
#include "workflow/system/files.h"

namespace grundy {

// Whether the folder holds a checkpoint, sound or not.
bool is_run_folder(const Path& folder);

// For an argument that is a game or a run. A game's name means a folder only if that holds a run.
bool names_a_folder(const std::string& name);

class RunReader : public Archive {
 public:
  struct Checked {
    int files = 0;
    std::uint64_t bytes = 0;
  };

  // Throws InputError if the folder is not a run, and DamagedFile. The settings serve to recompute values.
  // A data set stands for its run.
  explicit RunReader(const Path& named, Settings settings = {});

  // Of values that are not in the store's format, such as those of a data set that holds no run. There must be some.
  RunReader(const Path& folder, const Game& game, std::shared_ptr<const std::vector<Value>> values, Settings settings);
  ~RunReader() override;

  // A second reader of the same run, which may be at a later checkpoint.
  std::unique_ptr<RunReader> another(const Settings& settings) const;

  bool has_files() const;  // false for values that are only held
  const Path& folder() const;
  const std::string& run_id() const;  // random, and the same in every checkpoint and copy of the run
  const Index& index() const;         // without its layout
  const RunSummary& summary() const { return index().summary; }
  const Settings& settings() const;
  const Game& game() const { return summary().game; }
  const Statistics& statistics() const { return summary().statistics; }
  Heap last_heap() const { return summary().last_heap(); }

  // The last heap that `read` can give: kMaxHeap with a proved period, and with a saltus where the values reach their
  // limit.
  Heap last_known() const;

  const PeriodicSource* formula() const;  // null unless a period is proved

  // Throws an InputError that says how far the run goes, if the heap is past last_known().
  void require(Heap heap) const;

  // The ranges, within 0..last_heap, that need no recomputing. Ascending, and no two touch.
  std::vector<Range> stored() const override;
  bool stores_all() const { return stored() == Ranges{{0, last_heap() + 1}}; }

  // Stored, recomputed, or, only past last_heap, by the period. Ascending reads are the fast ones.
  void read(Heap first, std::span<Value> values) override;

  // Checks every byte of every file of this checkpoint and the one before. Throws DamagedFile and Interrupted.
  Checked check_files();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace grundy
