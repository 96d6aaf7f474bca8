// What the checkers have in common.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "kernels/sequence/value_source.h"
#include "kernels/support/errors.h"

namespace grundy {

// `right` is only a lower bound if it exceeds `stated`, since the checkers stop there.
Refuted wrong_value(Heap heap, Value stated, Value right);

// Throws Refuted, for a certificate, unless it holds.
void demand(bool holds, const std::string& otherwise);

// "heaps 0..1,000".
std::string heaps_text(Range heaps);

// The CRC-32 of some values and then `values`, from that of the former.
std::uint32_t checksum(std::uint32_t earlier, std::span<const Value> values);

}  // namespace grundy
