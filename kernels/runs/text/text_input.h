// The bytes of a text file as UTF-8, whether it was saved as UTF-8, UTF-16 or UTF-32, and gzipped or not.
// Other 8-bit encodings pass through. Memory: a few hundred kB.
#pragma once

#include <iconv.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace grundy {

class TextInput {
 public:
  static constexpr std::size_t kLookahead = std::size_t{1} << 16;

  // "-" is standard input. Throws InputError if the file cannot be opened or is not text.
  explicit TextInput(const std::filesystem::path& path);

  // The next kLookahead bytes or more; fewer only at the end. Valid until the next call.
  std::string_view ahead() {
    if (text_.size() - position_ < kLookahead && !ended_) refill();
    return {text_.data() + position_, text_.size() - position_};
  }

  void skip(std::size_t bytes) { position_ += bytes; }

  // The file's name, quoted for a message.
  const std::string& name() const { return name_; }

 private:
  void read_raw();
  void refill();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<void, int (*)(iconv_t)> decoder_;
  std::string raw_;  // read, not yet decoded
  bool raw_ended_ = false;
  std::string text_;
  std::size_t position_ = 0;
  bool ended_ = false;
};

}  // namespace grundy
