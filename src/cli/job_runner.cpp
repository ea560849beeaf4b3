#include "src/cli/job_runner.hpp"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "mpi/stop_signals.hpp"
#include "src/cli/job_checkpoint.hpp"
#include "src/cli/job_output.hpp"
#include "src/cli/run_monitor.hpp"
#include "src/cli/stop_rule.hpp"

namespace mohs::cli {
namespace {

/// The order of a run's events.
class JobRunner {
 public:
  JobRunner(Session& session, const RunOptions& options, std::unique_ptr<Job> job,
            std::optional<FoundRun> origin)
      : farm_(session.farm),
        uptime_(session.uptime),
        options_(options),
        console_(options.quiet),
        supervised_(std::move(job)),
        checkpoint_(options, supervised_, console_, std::move(origin)),
        output_(options.output),
        monitor_(session, options, supervised_, console_),
        stop_rule_(farm_, options, supervised_) {}

  int run() {
    Job& job = supervised_.job();
    // A first save finds out now, not in ten minutes, that the file cannot be written.
    if (checkpoint_.is_wanted() && !checkpoint_.resume()) save();
    if (job.streams()) output_.open_stream(checkpoint_);
    monitor_.begin(checkpoint_.earlier_seconds());
    stop_rule_.arm();

    try {
      const bool is_prepared = supervised_.prepare([this] {
        farm_.poll(0);
        return supervise();
      });
      if (is_prepared) {
        farm_.run(job, [this] { return supervise(); });
        if (job.finished()) return finish();
      }
    } catch (const std::exception&) {
      if (farm_.has_crew_failed()) save();
      throw;
    }
    return stop();
  }

 private:
  void save() {
    if (!checkpoint_.is_claimed()) return;
    checkpoint_.save({uptime_.seconds(), is_finished_, monitor_.rate(),
                      output_.mark().value_or(checkpoint_.earlier_output())});
    last_save_ = uptime_.seconds();
  }

  void greet_farm() {
    if (monitor_.has_greeted_farm()) return;
    supervised_.set_farm_rate(farm_.rate(supervised_.nominal_rates()));
    monitor_.greet_farm();
  }

  /// The runtime's chores. False once the job should stop.
  bool supervise() {
    try {
      if (!supervised_.is_in_step()) output_.drain(supervised_.job());
    } catch (const InputError&) {
      save();
      throw;
    }
    const double now = uptime_.seconds();
    if (farm_.is_ready()) greet_farm();
    monitor_.observe(now);
    if (now - last_save_ >= options_.checkpoint_every) save();
    return !stop_rule_.says_stop(now);
  }

  int finish() {
    greet_farm();
    is_finished_ = true;
    // The checkpoint goes first, so that an answer that cannot be written is not lost; and an
    // answer in hand is not withheld for want of a checkpoint.
    try {
      save();
    } catch (const Fault& fault) {
      console_.warn(fault.what());
    }
    const Job::Answer answer = supervised_.job().answer();
    console_.clear_line();
    output_.complete(answer);
    monitor_.end(is_finished_);
    monitor_.write_report();
    checkpoint_.erase_if_unnamed();
    if (!answer.warning.empty()) console_.warn(answer.warning);
    if (!answer.absence.empty()) {
      console_.warn(answer.absence);
      return kNoSolution;
    }
    monitor_.announce_finish();
    return kSuccess;
  }

  int stop() {
    const int signal = stop_rule_.signal();
    const std::string cause = signal != 0 ? mpi::signal_name(signal) : "--max-time";
    monitor_.end(is_finished_);
    if (!checkpoint_.is_claimed()) {
      if (signal != SIGUSR1 || !options_.unsavable.empty()) {
        console_.warn("stopped by " + cause + "; the job has no checkpoint, so nothing is saved");
        return 128 + signal;
      }
      checkpoint_.claim();
    }
    if (signal == 0 && !stop_rule_.has_progressed()) {
      console_.warn("this run made no progress: the job's next step needs a longer --max-time");
    }
    save();
    monitor_.write_report();
    console_.warn(fmt::format("stopped by {} ({}); saved to {} for mohs resume", cause,
                              monitor_.progress_line(), checkpoint_.path()));
    return kStopped;
  }

  farm::Farm& farm_;
  const Stopwatch& uptime_;
  const RunOptions& options_;
  Console console_;
  SupervisedJob supervised_;
  JobCheckpoint checkpoint_;
  JobOutput output_;
  RunMonitor monitor_;
  StopRule stop_rule_;
  double last_save_ = 0;
  bool is_finished_ = false;
};

}  // namespace

int run_job(Session& session, RunOptions options, std::unique_ptr<Job> job,
            std::optional<FoundRun> origin) {
  if (job->streams() && !OutputStream::can_resume(options.output)) {
    options.unsavable = "its output cannot be rewound; give a regular file with -o";
  }
  return JobRunner(session, options, std::move(job), std::move(origin)).run();
}

}  // namespace mohs::cli
