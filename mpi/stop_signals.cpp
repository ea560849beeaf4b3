#include "mpi/stop_signals.hpp"

#include <atomic>
#include <csignal>

namespace mohs::mpi {
namespace {

std::atomic<int> received = 0;
static_assert(std::atomic<int>::is_always_lock_free);

}  // namespace

void catch_stop_signal(int signal) {
  struct sigaction action = {};
  action.sa_handler = [](int number) { received = number; };
  action.sa_flags = SA_RESTART | (signal == SIGINT ? static_cast<int>(SA_RESETHAND) : 0);
  sigaction(signal, &action, nullptr);
}

int stop_signal() { return received; }

std::string signal_name(int signal) {
  if (signal == SIGUSR1) return "SIGUSR1";
  return signal == SIGINT ? "SIGINT" : "SIGTERM";
}

}  // namespace mohs::mpi
