#include "kernels/mex/slots/index_window.h"

#include <algorithm>

#include "kernels/support/crew.h"

namespace grundy {

void IndexWindow::cover(HistoryView history, Heap first, Heap end, Heap room_end) {
  forget_from(end);
  if (first < first_ || first > end_) {
    first_ = end_ = first;
  } else if (first - first_ > (end - first) / 8 + 4096) {
    move_to(first);
  }
  const Heap needed = room_end - first_ + kSlotHeaps;
  if (needed > whole_.capacity()) {
    low_.reallocate(needed + needed / 8);
    row_.reallocate(needed + needed / 8);
    whole_.reallocate(needed + needed / 8);
  }
  if (end_ < 1) {
    at(end_).blank(1 - end_);
    end_ = 1;
  }
  extend(history, end);
}

void IndexWindow::move_to(Heap first) {
  const auto move = [&](auto& array) { std::shift_left(array.data(), array.data() + (end_ - first_), first - first_); };
  parallel_for(threads_, 3, [&](std::int64_t i) { i == 0 ? move(whole_) : move(i == 1 ? low_ : row_); });
  first_ = first;
}

void IndexWindow::extend(HistoryView history, Heap end) {
  assert(history.shows(end_, end) && end - first_ + kSlotHeaps <= whole_.capacity());
  write_index_bytes(dense_, {history.at(end_), static_cast<std::size_t>(end - end_)}, end_, at(end_));
  end_ = end;
  at(end).blank(kSlotHeaps);
}

}  // namespace grundy
