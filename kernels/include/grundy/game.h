#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace grundy {

struct Rules;

// A heap game. Cheap to copy.
class Game {
 public:
  // Reads a code or a name, such as "0.77" or "grundy". Throws InputError.
  static Game parse(std::string_view text);

  // The canonical spelling, which parses to the same game.
  const std::string& name() const;

  // Internal to the library.
  const Rules& rules() const { return *rules_; }

  friend bool operator==(const Game& a, const Game& b) { return a.name() == b.name(); }

 private:
  explicit Game(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

  std::shared_ptr<const Rules> rules_;
};

}  // namespace grundy
