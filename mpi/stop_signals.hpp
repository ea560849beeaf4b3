#pragma once

#include <string>

// A handler only records the request. Rank 0 acts on it between two of its own steps.

namespace mohs::mpi {

/// From now on `signal` is recorded instead of ending the process. A second SIGINT still ends it.
void catch_stop_signal(int signal);

/// The last signal recorded, or 0.
int stop_signal();

/// As in "SIGUSR1".
std::string signal_name(int signal);

}  // namespace mohs::mpi
