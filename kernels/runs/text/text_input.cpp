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

// Empty for UTF-8 and other 8-bit encodings, which pass as they are: ICU tells those apart by their language, and a
// table of digits has none. A confidence of 10 means no evidence.
std::string wide_encoding(std::string_view start) {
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
  return "";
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
  if (const std::string encoding = wide_encoding(std::string_view(raw_).substr(0, 4096)); !encoding.empty()) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding.c_str(), &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status)) throw Error("cannot decode " + name_ + ": " + u_errorName(status));
  }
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

std::string TextInput::decoded_raw() {
  std::string text(2 * raw_.size() + 4, '\0');
  const char* from = raw_.data();
  char* to = text.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(to_.getAlias(), from_.getAlias(), &to, to + text.size(), &from, from + raw_.size(), pivot_.data(),
                 &pivot_start_, &pivot_end_, pivot_.data() + pivot_.size(), false, raw_.empty(), &status);
  if (U_FAILURE(status)) throw InputError(name_ + " is damaged UTF-16, or is not text");
  return text.erase(to - text.data());
}

void TextInput::refill() {
  text_.erase(0, std::exchange(position_, 0));
  while (text_.size() < kLookahead && !ended_) {
    const std::size_t kept = text_.size();
    text_ += from_.isValid() ? decoded_raw() : raw_;
    if (text_.find('\0', kept) != std::string::npos) throw InputError(name_ + " is not a text file");
    ended_ = raw_.empty();
    if (!ended_) read_raw();
  }
}

}  // namespace grundy
