// Writes a range of values as a stream, in flat memory. The same values always give the same bytes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/terminal/standard_streams.h"
#include "grundy/game.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

enum class ValueFormat { kList, kBFile, kCsv, kJson, kU32, kNpy };

// Reads list, bfile, csv, json, u32 or npy. Throws InputError.
ValueFormat parse_value_format(std::string_view name);

// Throws InputError if the format is binary and standard output is a terminal.
void refuse_binary_on_terminal(ValueFormat format);

// The start of a JSON object that names the game and the range, up to the bracket of its last field, an array.
std::string json_opening(const Game& game, Range heaps, const std::string& field);

class ValueWriter {
 public:
  ValueWriter(ValueFormat format, const Game& game, Range heaps, ByteSink out);

  // The next values of the range. They have reached the sink when this returns.
  void write(std::span<const Value> values);

  // Writes all that is left of the range, from `source`.
  void write_rest(ValueSource& source);

  // Ends the output. The whole range must have been written.
  void finish();

 private:
  void write_piece(std::span<const Value> values);

  ValueFormat format_;
  Range heaps_;
  ByteSink out_;
  Heap next_;
  std::string header_;  // held back until the first value, so that an early error prints nothing
  std::vector<char> buffer_;
};

}  // namespace grundy
