#include <grundy/run.h>

#include <iostream>
#include <vector>

int main() {
  const grundy::Game game = grundy::Game::parse("grundy");
  grundy::run_game(game, 1000, "my-run");
  grundy::run_game(game, 100'000, "my-run", {.compute = {.threads = 2}, .keep = grundy::Keep::kWaypoints});

  grundy::Run run("my-run");
  std::vector<grundy::Value> values(4);
  run.read(1220, values);
  for (const grundy::Value value : values) std::cout << value << ' ';
  std::cout << "of " << run.summary().last_heap << '\n';
}
