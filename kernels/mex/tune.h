#pragma once
#include <cstdlib>
#define tune(name, value)                                                             \
  ([] {                                                                               \
    static const long v = std::getenv(name) ? std::atol(std::getenv(name)) : (value); \
    return v;                                                                         \
  }())
