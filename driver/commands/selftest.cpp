#include <array>
#include <iostream>

#include "driver/commands/command.h"
#include "kernels/sequence/sequence.h"
#include "kernels/support/simd_target.h"

namespace grundy {
namespace {

struct Known {
  const char* game;
  Heap last;
  std::uint32_t signature;
  Heap propose_from = 1 << 13;  // each rare heap restarts the planes, so they wait until few are left
  Rung rung = Rung::kPlanes;
};

// From scalar programs that share no code with the kernels. The games have many rare heaps, few, many values, classes
// that depend on parity, no sparse space, and three parts.
constexpr std::array kKnown{
    Known{"grundy", 1 << 15, 0xa5af943f, 30'000},
    Known{"0.161", 1 << 17, 0x24ae879f, 20'000},
    Known{"0.167", 1 << 19, 0x4f23d748},
    Known{"0.106", 1 << 19, 0xa90d87e5},
    Known{"0.104", 1 << 18, 0xb0ad7327},
    Known{"0.6", 1 << 15, 0x63890fcc, 4000, Rung::kSlots},
    Known{"0.104", 1 << 18, 0xb0ad7327, 250'000, Rung::kSlots},
    Known{"0.264", 1 << 14, 0x8f54b85a, 14'000, Rung::kSlots},
    Known{"0.564", 1 << 14, 0x67f35698, 14'000, Rung::kSlots},
    Known{"0.06", 1 << 14, 0xda58edda},
    Known{"0.F7", 400, 0xe09f4436},
};

std::uint32_t computed_signature(const Known& known, int threads) {
  Settings settings;
  settings.threads = threads;
  settings.thresholds.always_propose = true;  // or runs this short would not reach them
  settings.thresholds.propose_from = known.propose_from;
  settings.thresholds.rung = known.rung;
  Sequence sequence(Game::parse(known.game), settings);
  Statistics statistics;
  StatisticsSink sink(statistics);
  sequence.add_sink(sink);
  sequence.extend_to(known.last + 1);
  return statistics.signature;
}

ExitCode selftest_command(const Given& given) {
  // Only the first, the best target, runs on several threads: on a busy machine they wait for each other.
  int threads = std::min(given.settings().threads, 4);
  std::string failed;
  for (const std::string& target : simd_targets()) {
    choose_simd_target(target);
    bool passed = true;
    for (const Known& known : kKnown) {
      const std::uint32_t signature = computed_signature(known, threads);
      if (signature == known.signature) continue;
      passed = false;
      std::cout << target << ": " << known.game << " to heap " << known.last << " has the signature "
                << signature_text(signature) << ", not " << signature_text(known.signature) << '\n';
    }
    if (passed) std::cout << target << ": ok, " << kKnown.size() << " games\n";
    if (!passed) failed += (failed.empty() ? "" : ", ") + target;
    std::cout.flush();
    threads = 1;
  }
  if (!failed.empty()) throw Error("wrong values on " + failed + "; do not use this build on this machine");
  return kDone;
}

}  // namespace

const Command kSelftestCommand{
    "selftest",       "Check every SIMD target of this machine against known signatures", "  grundy selftest", {},
    selftest_command,
};

}  // namespace grundy
