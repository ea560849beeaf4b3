#include "src/cli/stop_rule.hpp"

#include <algorithm>
#include <csignal>

#include "mpi/stop_signals.hpp"

namespace mohs::cli {
namespace {

/// A run that has achieved nothing by --max-time gets this much longer, or a short limit would be
/// spent on starting up every time.
constexpr double kGraceSeconds = 5;

}  // namespace

void StopRule::arm() {
  first_progress_ = job_.progress();
  // A job that cannot be saved may be blocked on a pipe.
  if (options_.unsavable.empty()) {
    mpi::catch_stop_signal(SIGTERM);
    mpi::catch_stop_signal(SIGINT);
  }
}

bool StopRule::says_stop(double now) const {
  if (signal() != 0) return true;
  return now >= options_.max_time && (now >= options_.max_time + kGraceSeconds || has_progressed());
}

int StopRule::signal() const { return std::max(mpi::stop_signal(), farm_.forwarded_signal()); }

bool StopRule::has_progressed() const {
  const Progress latest = job_.progress();
  return latest.done != first_progress_.done || latest.phase != first_progress_.phase;
}

}  // namespace mohs::cli
