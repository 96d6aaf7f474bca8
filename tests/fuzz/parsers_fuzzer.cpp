// A libFuzzer target for the parsers of games and numbers. The ordinary build only compiles it. To run it:
//   clang++ -std=c++20 -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. -Ikernels/include
//       tests/fuzz/parsers_fuzzer.cpp kernels/rules/{game,numbers,rules,scanner}.cpp -o parsers_fuzzer
//   ./parsers_fuzzer -max_total_time=60 -max_len=64
#include <cstdlib>
#include <optional>

#include "grundy/errors.h"
#include "kernels/rules/folder_name.h"
#include "kernels/rules/numbers.h"
#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// A parser may refuse, in one line. What it accepts must pass `check`, which may not throw.
template <class Parse, class Check>
void try_parser(Parse parse, Check check) {
  std::optional<decltype(parse())> result;
  try {
    result = parse();
  } catch (const InputError& error) {
    require(std::string_view(error.what()).find_first_of("\r\n\x1b") == std::string_view::npos);
  }
  if (result) check(*result);
}

void check_game(const Game& game) {
  const Game again = Game::parse(game.name());
  require(again == game && folder_name(game).size() <= 100);
  for (Heap removed = 0; removed < 20; ++removed) require(again.rules().digit(removed) == game.rules().digit(removed));
}

void fuzz(std::string_view text) {
  try_parser([&] { return Game::parse(text); }, check_game);
  try_parser([&] { return parse_count(text, "count"); },
             [](Heap count) { require(parse_count(with_commas(count), "count") == count); });
  try_parser([&] { return parse_duration(text, "duration"); }, [](double time) { require(time >= 0 && time < 4e9); });
  try_parser([&] { return parse_size(text, "size"); }, [](std::uint64_t bytes) { require(bytes > 0); });
}

}  // namespace
}  // namespace grundy

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  grundy::fuzz({data, size});
  return 0;
}
