// Ranks that share a sequence, with threads in the place of MPI's processes.
#include "kernels/sequence/followers.h"

#include <gtest/gtest.h>

#include <barrier>
#include <deque>
#include <future>
#include <numeric>

#include "tests/sequence/recording.h"

namespace grundy {
namespace {

struct Table {
  explicit Table(int ranks) : messages(ranks), barrier(ranks) {}

  std::vector<std::string> messages;
  std::barrier<> barrier;
  std::optional<std::size_t> garbled_size;  // of a broadcast that reaches the last rank wrong
};

class ThreadPeers : public Peers {
 public:
  ThreadPeers(Table& table, int rank) : table_(table), rank_(rank) {}

  void broadcast(std::span<std::byte> bytes) override {
    auto* const text = reinterpret_cast<char*>(bytes.data());
    gather({text, rank_ == 0 ? bytes.size() : 0}, {}).copy(text, bytes.size());
    if (rank_ + 1 == std::ssize(table_.messages) && bytes.size() == table_.garbled_size) {
      std::rotate(bytes.end() - 200, bytes.end() - 2, bytes.end());
    }
  }

  std::string gather(std::string_view message, const Crew::Chore& chore) override {
    table_.messages[rank_] = message;
    if (chore && rank_ % 2 == 1) chore();
    table_.barrier.arrive_and_wait();
    std::string all = std::accumulate(table_.messages.begin(), table_.messages.end(), std::string());
    table_.barrier.arrive_and_wait();
    return all;
  }

 private:
  Table& table_;
  int rank_;
};

// Runs `lead` as rank 0. Each rank has so many threads.
void on_ranks(const Game& game, const std::vector<int>& threads, Settings settings,
              const std::function<void(const Settings&, Table&)>& lead) {
  const int members = std::accumulate(threads.begin(), threads.end(), 0);
  Table table(static_cast<int>(threads.size()));
  std::deque<ThreadPeers> peers;
  Ranks ranks{{threads[0], 0, members, &peers.emplace_back(table, 0)}};
  std::vector<std::future<void>> followers;
  for (int rank = 1, first = threads[0]; rank < std::ssize(threads); first += threads[rank++]) {
    const Share share{threads[rank], first, members, &peers.emplace_back(table, rank)};
    followers.push_back(std::async(std::launch::async, [&game, share] {
      follow(game, share, [&](std::span<std::byte> bytes) { share.peers->broadcast(bytes); });
    }));
  }
  settings.threads = threads[0];
  settings.ranks = &ranks;
  settings.thresholds.oversubscribe = true;
  lead(settings, table);
  if (ranks.at_work) {
    for (std::future<void>& follower : followers) EXPECT_THROW(follower.get(), WrongValue);
  } else {
    dismiss_followers(ranks);
    for (std::future<void>& follower : followers) follower.get();
  }
}

Settings always_shared() {
  Settings settings;
  settings.thresholds.always_share = settings.thresholds.always_propose = true;
  return settings;
}

TEST(Threads, RanksOfAnySizesShareTheScanAndTheSlots) {
  for (const auto& [code, size] : {std::pair("grundy", 24'000), {"0.06", 7000}, {"0.264", 9000}}) {
    const std::vector<Value> expected = compute(code, size).values;
    for (const std::vector<int>& threads : {std::vector{1, 1}, {2, 1, 3}, {1, 6}}) {
      on_ranks(Game::parse(code), threads, always_shared(), [&, &game = code](const Settings& settings, Table&) {
        const Computed computed = compute(game, std::ssize(expected), settings);
        EXPECT_EQ(first_difference(computed.values, expected), -1) << game << ", " << threads.size();
        EXPECT_GT(computed.counts.shared, std::ssize(expected) * 9 / 10) << game;
        EXPECT_TRUE(computed.counts.proposed == 0 || computed.counts.rollbacks > 10) << game;
      });
    }
  }
}

TEST(Followers, ForgetAndReloadHeapsWithTheLeader) {
  constexpr Heap kSize = 300'000;
  Settings forgetful = always_shared();
  forgetful.thresholds.whole_history = forgetful.thresholds.shortest_window = 1 << 10;
  forgetful.thresholds.propose_from = 1500;
  on_ranks(Game::parse("0.106"), {1, 1}, forgetful, [&](const Settings& settings, Table&) {
    Recording recording;
    Sequence sequence(Game::parse("0.106"), settings);
    sequence.add_sink(recording);
    while (sequence.size() < kSize) sequence.extend_to(std::min(kSize, sequence.size() + 500));
    EXPECT_EQ(first_difference(recording.values, compute("0.106", kSize).values), -1);
    EXPECT_GT(sequence.counts().shared, kSize * 9 / 10);
    EXPECT_GT(sequence.counts().deep_searches, 0);
    EXPECT_FALSE(sequence.state().whole());
  });
}

TEST(Followers, JoinOnlyWhereTheyHelp) {
  for (const auto& [code, size, helps] : {std::tuple("0.167", 300'000, false), {"0.06", 60'000, true}}) {
    on_ranks(Game::parse(code), {1, 1}, {},
             [&, &game = code, &end = size, &shared = helps](const Settings& settings, Table&) {
               const Computed computed = compute(game, end, settings);
               EXPECT_EQ(first_difference(computed.values, compute(game, end).values), -1) << game;
               EXPECT_EQ(computed.counts.shared > end / 10, shared) << game;
               EXPECT_LT(computed.counts.shared, end);
             });
  }
}

TEST(Followers, ARankWithOtherValuesIsFoundOut) {
  constexpr Heap kSize = 200'000;
  Recording recording;
  Sequence start(Game::parse("grundy"));
  start.add_sink(recording);
  start.extend_to(kSize);
  on_ranks(start.game(), {1, 1}, always_shared(), [&](const Settings& settings, Table& table) {
    Sequence sequence(start.game(), settings, &recording, start.state());
    table.garbled_size = History::bytes_for(kSize);
    EXPECT_THROW(sequence.advance(2 * kSize), WrongValue);
    EXPECT_EQ(sequence.size(), kSize);
  });
}

}  // namespace
}  // namespace grundy
