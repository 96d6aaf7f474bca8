// CMake reads the mangled names in a file that uses this, and has the linker send their calls to `name`'s stand-in.
#pragma once

#define GRUNDY_WRAP(symbol, Result, name, ...)              \
  Result real_##name(__VA_ARGS__) asm("__real_" symbol);    \
  Result wrapped_##name(__VA_ARGS__) asm("__wrap_" symbol); \
  Result wrapped_##name(__VA_ARGS__)
