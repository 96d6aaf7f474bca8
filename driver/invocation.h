#pragma once

#include <string>
#include <vector>

namespace grundy {

// How the program was called.
struct Invocation {
  std::vector<std::string> words;  // as they were given, with the program's name first

  // The version, the command and its arguments in a fixed order, without those that suit a rank to its node.
  std::string job;
};

}  // namespace grundy
