// The fields of the JSON files in a run's folder. A reader throws an Error that says what is wrong, without the file.
#pragma once

#include <nlohmann/json.hpp>

#include "kernels/mex/space/mask.h"
#include "kernels/period/proof.h"

namespace grundy {

using Json = nlohmann::ordered_json;

template <typename Field>
Json or_null(const std::optional<Field>& field) {
  return field ? Json(*field) : Json();
}

Json parse_json(std::string_view text);

// Refuses a file whose field "format" is past `newest`.
void check_format(const Json& file, int newest);

const Json& field_at(const Json& object, std::string_view key);
std::string text_at(const Json& object, const std::string& name);
Heap integer_at(const Json& object, const std::string& name, Heap least = 0, Heap most = kMaxHeap);
std::uint32_t signature_at(const Json& object, const std::string& name);

// The fields "mask" and "phase".
Mask mask_at(const Json& object);

// The fields "first" and "last", and with them "signature".
Range heaps_at(const Json& object);
SignedRange parse_range(const Json& range);
Json range_json(const SignedRange& range);

}  // namespace grundy
