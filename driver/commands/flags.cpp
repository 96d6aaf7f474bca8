#include "driver/commands/flags.h"

#include "driver/terminal/signals.h"
#include "kernels/rules/numbers.h"
#include "workflow/verify/verdict.h"

namespace grundy {
namespace {

template <class Parsed>
std::optional<Parsed> parsed(const Given& given, const char* flag,
                             Parsed (*parse)(std::string_view, std::string_view)) {
  return given.has(flag) ? std::optional(parse(given[flag], flag)) : std::nullopt;
}

}  // namespace

std::optional<std::string> Given::text(const char* flag) const {
  return has(flag) ? std::optional((*this)[flag]) : std::nullopt;
}

std::optional<Heap> Given::count(const char* flag) const { return parsed(*this, flag, parse_count); }
std::optional<double> Given::seconds(const char* flag) const { return parsed(*this, flag, parse_duration); }
std::optional<std::uint64_t> Given::memory() const { return parsed(*this, "--memory", parse_size); }

std::optional<bool> Given::verify() const {
  return has("--verify") || has("--no-verify") ? std::optional(!has("--no-verify")) : std::nullopt;
}

std::int64_t Given::samples() const {
  const std::optional<Heap> samples = count("--sample");
  if (samples && (*samples < 1 || *samples > kMaxSamples)) {
    throw InputError("--sample takes 1 to " + with_commas(kMaxSamples) + " heaps; --full checks every heap");
  }
  return samples.value_or(0);
}

std::optional<Keep> Given::keep() const { return parsed(*this, "--keep", parse_keep); }

Bounds Given::bounds() const {
  const std::optional<Heap> from = count("--from");
  const std::optional<Heap> to = count("--to");
  if (from && to && *from > *to) throw InputError("--from " + with_commas(*from) + " is past --to " + with_commas(*to));
  return {from, to};
}

std::optional<Path> Given::output_file() const {
  const std::optional<std::string> name = text("--output");
  return name && *name != "-" && *name != "/dev/stdout" ? std::optional<Path>(*name) : std::nullopt;
}

std::optional<int> Given::asked_threads() const {
  return threads_asked_for(texts.contains("--threads") ? count("--threads") : std::nullopt, "--threads");
}

Settings Given::settings() const {
  Settings settings = default_settings(asked_threads());
  settings.interrupted = stop_requested;
  return settings;
}

Settings Given::settings(const Team& team) const {
  Settings settings = default_settings(asked_threads(), team.threads_of_rank(asked_threads()),
                                       static_cast<int>(team.neighbours().size()));
  settings.interrupted = stop_requested;
  return settings;
}

}  // namespace grundy
