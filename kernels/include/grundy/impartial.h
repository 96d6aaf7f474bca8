// Solves any finite impartial game from its moves, under normal play: who cannot move loses.
// Values are memoised, and the search keeps its own stack, so a game may be millions of moves deep.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "grundy/errors.h"
#include "grundy/types.h"

namespace grundy {

// A Position must be copyable, and have either std::hash and ==, or <.
template <class Position>
class Solver {
 public:
  // Takes a position's options, one call for each move.
  class Options {
   public:
    void add(const Position& option) { values_.push_back(solver_.look_up(option)); }

    // A move that leaves any number of independent games, of which the player to move picks one.
    template <class Parts = std::initializer_list<Position>>
    void add_sum(const Parts& parts) {
      Value sum = 0;
      for (const Position& part : parts) sum ^= solver_.look_up(part);
      values_.push_back(sum);
    }

   private:
    friend Solver;
    explicit Options(Solver& solver) : solver_(solver) {}

    Solver& solver_;
    std::vector<Value> values_;
  };

  // It may be called twice for a position, must give the same options each time, and must not call the solver.
  using Moves = std::function<void(const Position&, Options&)>;

  explicit Solver(Moves moves, std::size_t max_positions = 10'000'000)
      : moves_(std::move(moves)), max_positions_(max_positions) {}

  // The Sprague-Grundy value: 0 exactly when the player to move loses.
  // Throws InputError if play can go round in a loop, or reach more than `max_positions` positions.
  Value value(const Position& position) {
    try {
      look_up(position);
      Options options(*this);
      while (!stack_.empty()) visit_top(options);
    } catch (...) {
      stack_.clear();
      std::erase_if(known_, [](const auto& entry) { return entry.second >= kOpen; });
      throw;
    }
    return known_.at(position);
  }

 private:
  static constexpr Value kWaiting = ~Value{0};  // on the stack, its moves not yet tried
  static constexpr Value kOpen = kWaiting - 1;  // on the line of play that is being searched

  using Table = std::conditional_t<std::is_default_constructible_v<std::hash<Position>>,
                                   std::unordered_map<Position, Value>, std::map<Position, Value>>;

  // An unsolved position goes on the stack, and what is returned for it is never used.
  Value look_up(const Position& position) {
    auto& entry = *known_.try_emplace(position, kWaiting).first;
    if (entry.second < kOpen) return entry.second;
    if (entry.second == kOpen) throw InputError("the game is not finite: a position can be reached from itself");
    if (known_.size() > max_positions_) {
      throw InputError("the game is past the limit of " + std::to_string(max_positions_) + " positions");
    }
    stack_.push_back(&entry);
    return 0;
  }

  void visit_top(Options& options) {
    auto& [position, result] = *stack_.back();
    if (result >= kOpen) {
      result = kOpen;
      const std::size_t depth = stack_.size();
      options.values_.clear();
      moves_(position, options);
      if (stack_.size() > depth) return;
      result = mex(options.values_);
    }
    stack_.pop_back();
  }

  static Value mex(const std::vector<Value>& values) {
    std::vector<char> reached(values.size() + 1);
    for (const Value each : values) {
      if (each < reached.size()) reached[each] = 1;
    }
    Value missing = 0;
    while (reached[missing]) ++missing;
    return missing;
  }

  Moves moves_;
  std::size_t max_positions_;
  Table known_;
  std::vector<typename Table::value_type*> stack_;
};

}  // namespace grundy
