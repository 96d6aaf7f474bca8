#include <grundy/grundy.h>

#include <iostream>

int main() {
  const grundy::Game kayles = grundy::Game::parse("kayles");

  const grundy::Summary summary = grundy::summarize(kayles, 1'000'000, {.threads = 2});
  if (summary.period && summary.preperiod) {
    std::cout << "period " << *summary.period << " from heap " << *summary.preperiod << '\n';
  }

  for (const grundy::Move& move : grundy::solve(kayles, {5, 8}).winning_moves) {
    std::cout << move.heap << " ->";
    for (const grundy::Heap part : move.leaves) std::cout << ' ' << part;
    std::cout << '\n';
  }
}
