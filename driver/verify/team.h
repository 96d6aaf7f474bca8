// The processes that share a verification. The base class is a process on its own.
#pragma once

#include <string>
#include <vector>

namespace grundy {

class Team {
 public:
  virtual ~Team() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }

  // Every member calls it, from its main thread, and gets all members' messages in order of rank.
  // A message is any bytes, of any length. A member may wait here for seconds, and should not spin.
  virtual std::vector<std::string> exchange(const std::string& message) { return {message}; }
};

}  // namespace grundy
