#include "kernels/runs/text/text_input.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

using namespace std::string_view_literals;

constexpr unsigned kReadBytes = 1U << 18;

// Null for an 8-bit encoding. Without a byte-order mark, the zero half of an ASCII letter gives UTF-16 away.
const char* wide_encoding(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (start.size() < 4) return nullptr;
  if (start[0] != 0 && start[1] == 0 && start[2] != 0 && start[3] == 0) return "UTF-16LE";
  if (start[0] == 0 && start[1] != 0 && start[2] == 0 && start[3] != 0) return "UTF-16BE";
  return nullptr;
}

}  // namespace

TextInput::TextInput(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : quoted(path.native())),
      file_(path == "-" ? gzdopen(::dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose),
      decoder_(nullptr, iconv_close) {
  if (!file_) throw InputError("cannot open " + name_ + ": " + std::strerror(errno));
  read_raw();
  if (raw_.starts_with("PK\x03\x04") || raw_.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(name_ + " is a workbook or a zip archive, not text; save it as CSV, or unpack it");
  }
  if (const char* encoding = wide_encoding(raw_)) {
    iconv_t decoder = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
      throw InputError(name_ + " is in " + encoding + ", which this system cannot decode; save it as UTF-8");
    }
    decoder_.reset(decoder);
  }
  if (ahead().starts_with("\xEF\xBB\xBF")) skip(3);
}

void TextInput::read_raw() {
  const std::size_t kept = raw_.size();
  raw_.resize(kept + kReadBytes);
  const int count = gzread(file_.get(), raw_.data() + kept, kReadBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError("cannot read " + name_ + ": " + std::strerror(errno));
  if (count < 0 || status != Z_OK) throw InputError(name_ + " is a gzip file that is damaged or cut short");
  raw_.resize(kept + count);
  raw_ended_ = count == 0;
}

void TextInput::refill() {
  text_.erase(0, position_);
  position_ = 0;
  while (text_.size() < kLookahead && !ended_) {
    const std::size_t kept = text_.size();
    if (decoder_) {
      text_.resize(kept + 2 * raw_.size());
      char* from = raw_.data();
      char* to = text_.data() + kept;
      std::size_t unread = raw_.size();
      std::size_t room = text_.size() - kept;
      const bool failed = iconv(decoder_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
      // EINVAL is a letter that the next read completes.
      if (failed && (errno != EINVAL || raw_ended_)) throw InputError(name_ + " is damaged UTF-16, or is not text");
      text_.resize(text_.size() - room);
      raw_.erase(0, raw_.size() - unread);
    } else {
      text_ += raw_;
      raw_.clear();
    }
    if (text_.find('\0', kept) != std::string::npos) throw InputError(name_ + " is not a text file");
    ended_ = raw_ended_;
    if (!ended_) read_raw();
  }
}

}  // namespace grundy
