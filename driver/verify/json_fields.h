// Strict readers for the fields of the JSON files of a run. Each throws an Error that names the field.
// Only the sources that read or write those files include this: it is slow to compile.
#pragma once

#include <charconv>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "driver/store/summary.h"
#include "grundy/errors.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

using Json = nlohmann::ordered_json;

template <typename Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

inline Json parse_json(std::string_view text) {
  // Copying a value recurses, so depth is limited.
  const auto shallow = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 8) throw Error("it is nested too deeply");
    return true;
  };
  Json parsed = Json::parse(text, shallow, false);
  if (parsed.is_discarded()) throw Error("it is not JSON");
  return parsed;
}

inline const Json& field_at(const Json& object, const std::string& name) {
  if (!object.is_object() || !object.contains(name)) throw Error('"' + name + "\" is missing");
  return object[name];
}

inline std::string text_at(const Json& object, const std::string& name) {
  const Json& field = field_at(object, name);
  if (!field.is_string()) throw Error('"' + name + "\" must be text");
  return field.get<std::string>();
}

inline Heap integer_at(const Json& object, const std::string& name, Heap least = 0, Heap most = kMaxHeap) {
  const Json& field = field_at(object, name);
  if (!field.is_number_integer() || field.get<Heap>() < least || field.get<Heap>() > most) {
    throw Error('"' + name + "\" must be an integer from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return field.get<Heap>();
}

inline std::uint32_t signature_at(const Json& object, const std::string& name) {
  const std::string text = text_at(object, name);
  std::uint32_t signature = 0;
  std::from_chars(text.data(), text.data() + text.size(), signature, 16);
  if (text != signature_text(signature)) throw Error('"' + name + "\" must be 8 lower-case hex digits");
  return signature;
}

// From the fields "first" and "last".
inline Range heaps_at(const Json& object) {
  const Heap first = integer_at(object, "first");
  return {first, integer_at(object, "last", first) + 1};
}

}  // namespace grundy
