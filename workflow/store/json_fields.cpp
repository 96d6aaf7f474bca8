#include "workflow/store/json_fields.h"

#include <fmt/format.h>

#include "grundy/errors.h"
#include "kernels/sequence/statistics/statistics.h"

namespace grundy {

Json parse_json(std::string_view text) {
  // Copying a value recurses, so depth is limited.
  const auto shallow = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 8) throw Error("it is nested too deeply");
    return true;
  };
  Json parsed = Json::parse(text, shallow, false);
  if (parsed.is_discarded()) throw Error("it is not JSON");
  return parsed;
}

const Json& field_at(const Json& object, std::string_view key) {
  const std::string name(key);
  if (!object.is_object() || !object.contains(name)) throw Error('"' + name + "\" is missing");
  return object[name];
}

std::string text_at(const Json& object, const std::string& name) {
  const Json& field = field_at(object, name);
  if (!field.is_string()) throw Error('"' + name + "\" must be text");
  return field.get<std::string>();
}

Heap integer_at(const Json& object, const std::string& name, Heap least, Heap most) {
  const Json& field = field_at(object, name);
  if (!field.is_number_integer() || field.get<Heap>() < least || field.get<Heap>() > most) {
    throw Error(fmt::format("\"{}\" must be an integer from {} to {}", name, least, most));
  }
  return field.get<Heap>();
}

std::uint32_t signature_at(const Json& object, const std::string& name) {
  if (const auto signature = parse_signature(text_at(object, name))) return *signature;
  throw Error('"' + name + "\" must be 8 lower-case hex digits");
}

Mask mask_at(const Json& object) {
  Mask mask{static_cast<Value>(integer_at(object, "mask", 0, std::numeric_limits<Value>::max())), std::nullopt};
  if (!field_at(object, "phase").is_null()) mask.phase = static_cast<int>(integer_at(object, "phase", 0, 1));
  return mask;
}

Range heaps_at(const Json& object) {
  const Heap first = integer_at(object, "first");
  return {first, integer_at(object, "last", first) + 1};
}

void check_format(const Json& file, int newest) {
  if (integer_at(file, "format", 1) > newest) throw Error("its format is newer than this program; upgrade grundy");
}

Json range_json(const SignedRange& range) {
  return {{"first", range.heaps.first}, {"last", range.heaps.end - 1}, {"signature", signature_text(range.signature)}};
}

SignedRange parse_range(const Json& range) { return {heaps_at(range), signature_at(range, "signature")}; }

}  // namespace grundy
