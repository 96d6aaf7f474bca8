#include <algorithm>
#include <filesystem>
#include <iostream>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/play_output.h"
#include "driver/terminal/progress.h"
#include "kernels/play/winning_moves.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {
namespace {

constexpr std::size_t kShownMoves = 20;

std::optional<Game> game_spelt(const std::string& text) {
  try {
    return Game::parse(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

class PlayCommand : public Command {
 public:
  Help help() const override {
    return {"play", "Say who wins a position, and by which moves",
            "  grundy play grundy 13 14             two heaps of Grundy's Game\n"
            "  grundy play kayles 1e15              at once, by the proved period\n"
            "  grundy play runs/grundy 2^26 1000    with the values of a run\n"
            "  grundy play sticks RBBRBRB           a stick that breaks between different colours\n"
            "  grundy play mock-turtles HTTHHTHT    coins; also turtles\n"
            "  grundy play wythoff 12 19            also welter 1 4 6, and moore:2 3 5 7"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("GAME", "", game_,
                       "A heap game, a run folder, or sticks, turtles, mock-turtles, wythoff, welter or moore:K");
    arguments.list("POSITION", position_, "The heaps, sticks, coins or squares");
    arguments.flag("--all", all_, "List every winning move, up to 1,000,000, not just the first 20");
    arguments.optional("--threads", "T", threads_, "Threads that compute values (default: the CPUs allowed)");
    arguments.flag("--json", json_, "Print the result as JSON");
  }

  ExitCode run() override {
    const int threads = thread_count(threads_);
    if (const auto puzzle = solve_puzzle(game_, position_, max_moves())) {
      require_whole_list(puzzle->complete, puzzle->winning_moves.size());
      std::cout << (json_ ? puzzle_json(*puzzle) : puzzle_text(*puzzle));
      return kDone;
    }

    Settings settings;
    settings.threads = threads;
    StageProgress stages;
    stages.watch(settings);
    std::optional<RunReader> run;
    std::optional<Game> game = game_spelt(game_);
    std::error_code ignored;
    const bool is_path = game_.find('/') != std::string::npos || std::filesystem::exists(game_, ignored);
    if (game ? is_path && is_run_folder(game_) : is_path) run.emplace(game_, settings);
    if (!game) game = run ? run->game() : Game::parse(game_);

    if (position_.empty()) throw InputError("the position is missing; write one or more heaps, such as 13 14");
    std::vector<Heap> heaps;
    for (const std::string& heap : position_) heaps.push_back(parse_count(heap, "heap"));
    const Heap largest = *std::max_element(heaps.begin(), heaps.end());

    // A name such as "grundy" means the game. A folder of that name helps only if it has what is asked.
    if (run && game_spelt(game_) && (run->game() != *game || run->last_known() < largest)) run.reset();
    if (run) run->require(largest);
    const Solution solution = run ? solve_by_run(*run, heaps) : solve_by_computing(*game, heaps, largest, threads);
    stages.clear();
    require_whole_list(solution.complete, solution.winning_moves.size());
    std::cout << (json_ ? solution_json(*game, heaps, solution) : solution_text(*game, heaps, solution));
    return kDone;
  }

 private:
  std::size_t max_moves() const { return all_ ? kMaxWinningMoves : kShownMoves; }

  Solution solve_by_run(RunReader& run, const std::vector<Heap>& heaps) const {
    const auto& proved = run.summary().period;
    const Repetition repetition = proved ? Repetition{proved->period, proved->preperiod} : Repetition{};
    return solve_from(run.game(), run, repetition, heaps, max_moves());
  }

  Solution solve_by_computing(const Game& game, const std::vector<Heap>& heaps, Heap largest, int threads) const {
    Progress progress(game.name(), largest + 1);
    const auto show = [&](Heap last) {
      if (largest <= kMaxComputedHeap) progress.update(last + 1);
    };
    return solve(game, heaps, max_moves(),
                 {.threads = threads, .memory_bytes = default_memory_cap({threads}), .progress = show});
  }

  void require_whole_list(bool complete, std::size_t listed) const {
    if (!all_ || complete) return;
    throw InputError((listed == kMaxWinningMoves
                          ? "--all lists at most " + with_commas(kMaxWinningMoves) + " moves, and there are more"
                          : "--all tries at most " + with_commas(kLongSearchSteps) + " moves of a heap, too few here") +
                     "; leave it out to see the first 20");
  }

  std::string game_;
  std::vector<std::string> position_;
  std::optional<std::string> threads_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace grundy
