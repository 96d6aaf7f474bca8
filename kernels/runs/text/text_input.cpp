#include "kernels/runs/text/text_input.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <unicode/ucsdet.h>

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr unsigned kReadBytes = 1U << 18;

// ICU tells 8-bit encodings apart by their prose, which a table of digits lacks, so only its wide ones are taken.
// It gives any bytes at all a confidence of 10.
std::string encoding_of(std::string_view start) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), start.data(), static_cast<std::int32_t>(start.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** const matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const char* wide : {"UTF-16", "UTF-32"}) {
    for (const UCharsetMatch* match : std::span(matches, count)) {
      const std::string_view name = ucsdet_getName(match, &status);
      if (name.starts_with(wide) && ucsdet_getConfidence(match, &status) > 10) return std::string(name);
    }
  }
  return "UTF-8";
}

}  // namespace

TextInput::TextInput(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : quoted(path.native())),
      file_(path == "-" ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) throw InputError("cannot open " + name_ + ": " + std::strerror(errno));
  read_raw();
  if (raw_.starts_with("PK\x03\x04") || raw_.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(name_ + " is a workbook or a zip archive, not text; save it as CSV, or unpack it");
  }
  UErrorCode status = U_ZERO_ERROR;  // a failure shows when they are used
  from_.adoptInstead(ucnv_open(encoding_of(std::string_view(raw_).substr(0, 4096)).c_str(), &status));
  to_.adoptInstead(ucnv_open("UTF-8", &status));
  if (ahead().starts_with("\uFEFF")) skip(3);
}

std::string TextInput::where(std::int64_t line) const { return fmt::format("{}, line {}", name_, line); }

void TextInput::read_raw() {
  raw_.resize(kReadBytes);
  const int count = gzread(file_.get(), raw_.data(), kReadBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError("cannot read " + name_ + ": " + std::strerror(errno));
  if (count < 0 || status != Z_OK) throw InputError(name_ + " is a gzip file that is damaged or cut short");
  raw_.resize(count);
}

void TextInput::refill() {
  text_.erase(0, std::exchange(position_, 0));
  while (text_.size() < kLookahead && !ended_) {
    ended_ = raw_.empty();
    const std::size_t kept = text_.size();
    text_.resize(kept + 3 * (raw_.size() + 4));  // a byte that is no letter becomes U+FFFD
    const char* from = raw_.data();
    char* to = text_.data() + kept;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &to, text_.data() + text_.size(), &from, from + raw_.size(),
                   pivot_.data(), &pivot_start_, &pivot_end_, pivot_.data() + pivot_.size(), false, ended_, &status);
    if (U_FAILURE(status)) throw Error("cannot decode " + name_ + ": " + u_errorName(status));
    text_.resize(to - text_.data());
    if (text_.find('\0', kept) != std::string::npos) throw InputError(name_ + " is not a text file");
    if (!ended_) read_raw();
  }
}

}  // namespace grundy
