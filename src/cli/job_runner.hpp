#pragma once

#include <memory>

#include "src/cli/commands.hpp"
#include "src/cli/run_options.hpp"

namespace mohs::cli {

/// Takes a job to its answer or to a stop, with checkpoints, signals, progress and the report, and
/// returns the exit status. The farm must have been mustered. If options.checkpoint holds the same
/// job, that is resumed instead; `earlier_seconds` is what `job` itself has had so far.
///
/// A stop may leave a step of Job::prepare running, so the process must end without running static
/// destructors.
int run_job(Session& session, RunOptions options, std::unique_ptr<Job> job,
            double earlier_seconds = 0);

}  // namespace mohs::cli
