#pragma once

#include <memory>

#include "src/cli/commands.hpp"
#include "src/cli/run_options.hpp"
#include "src/core/output_stream.hpp"

namespace mohs::cli {

/// What earlier runs of a job have done, beside what its own state says.
struct History {
  double seconds = 0;
  OutputStream::Mark output;
};

/// Takes a job to its answer or to a stop, with checkpoints, signals, progress and the report, and
/// returns the exit status. The farm must have been mustered. If options.checkpoint holds the same
/// job, that is resumed instead; `history` is that of `job` itself.
///
/// A stop may leave a step of Job::prepare running, so the process must end without running static
/// destructors.
int run_job(Session& session, RunOptions options, std::unique_ptr<Job> job, History history = {});

}  // namespace mohs::cli
