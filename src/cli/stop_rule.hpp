#pragma once

#include "mpi/farm/farm.hpp"
#include "src/cli/run_options.hpp"
#include "src/cli/supervised_job.hpp"

namespace mohs::cli {

/// Decides when an unfinished run ends: on a signal to any rank, or at --max-time.
class StopRule {
 public:
  /// Keeps its references.
  StopRule(const farm::Farm& farm, const RunOptions& options, const SupervisedJob& job)
      : farm_(farm), options_(options), job_(job) {}

  /// Once the job is restored. Until then there is nothing to lose, and signals simply kill.
  void arm();

  bool says_stop(double now) const;

  /// 0 if none has come.
  int signal() const;
  bool has_progressed() const;

 private:
  const farm::Farm& farm_;
  const RunOptions& options_;
  const SupervisedJob& job_;
  Progress first_progress_;
};

}  // namespace mohs::cli
