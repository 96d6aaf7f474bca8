#include "driver/signals.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace grundy {
namespace {

std::atomic<bool> stop_flag = false;

void note_stop(int /*signal*/) { stop_flag.store(true, std::memory_order_relaxed); }

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) {
    struct sigaction action = {};
    action.sa_handler = note_stop;
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
}

bool stop_requested() { return stop_flag.load(std::memory_order_relaxed); }

}  // namespace grundy
