#include <grundy/impartial.h>

#include <iostream>

int main() try {
  grundy::Solver<int> solver([](int heap, auto& options) {
    for (int root = 1; root * root <= heap; ++root) options.add(heap - root * root);
  });
  for (int heap = 0; heap <= 40; ++heap) {
    if (solver.value(heap) == 0) std::cout << heap << ' ';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
