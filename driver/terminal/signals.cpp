#include "driver/terminal/signals.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace grundy {
namespace {

std::atomic<int> last_signal = 0;

void note_stop(int signal) { last_signal.store(signal, std::memory_order_relaxed); }

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) {
    struct sigaction action = {};
    action.sa_handler = note_stop;
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
}

bool stop_requested() { return last_signal.load(std::memory_order_relaxed) != 0; }

bool time_limit_signalled() { return last_signal.load(std::memory_order_relaxed) == SIGUSR1; }

}  // namespace grundy
