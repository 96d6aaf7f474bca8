#include <grundy/grundy.h>

#include <iostream>

int main() {
  grundy::for_each_value(grundy::Game::parse("grundy"), 20, [](auto, auto value) { std::cout << value << ' '; });
}
