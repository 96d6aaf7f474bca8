// Looks for one split that gives one value, a vector of splits at a time.
#pragma once

#include "kernels/mex/space/history_view.h"

namespace grundy {

// The first i below `count` with small[i] xor large[-i] equal to `option`; `count` if there is none.
Heap find_split(const ShortValue* small, const ShortValue* large, Heap count, ShortValue option);

// The same on the values' low bytes, twice as fast, with the small parts reversed as well: both run downwards from
// their pointers. Some i with a match, in the first kByteSplits splits that have one; `count` if there is none.
// `count` is a multiple of kByteSplits.
inline constexpr Heap kByteSplits = 256;
Heap find_byte_split(const std::uint8_t* small, const std::uint8_t* large, Heap count, std::uint8_t option);

void copy_low_bytes(const ShortValue* values, Heap count, std::uint8_t* bytes);

// The first i with values[i] equal to `value`; `count` if there is none.
Heap find_value(const ShortValue* values, Heap count, ShortValue value);

ShortValue largest_of(const ShortValue* values, Heap count);

}  // namespace grundy
