#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace grundy {

// The base of every error that the library throws. The message names the cause in one line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A game, number or position that is malformed, or past a stated limit.
class InputError : public Error {
 public:
  using Error::Error;
};

// The next heap needs more memory than the caller allowed. What was proved before it stands.
class MemoryError : public Error {
 public:
  MemoryError(const std::string& message, std::uint64_t needed_bytes) : Error(message), needed_bytes_(needed_bytes) {}
  std::uint64_t needed_bytes() const { return needed_bytes_; }

 private:
  std::uint64_t needed_bytes_;
};

}  // namespace grundy
