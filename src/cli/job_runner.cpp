#include "src/cli/job_runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <thread>
#include <utility>

#include "mpi/stop_signals.hpp"
#include "src/checkpoint/store.hpp"
#include "src/cli/console.hpp"
#include "src/cli/rate_meter.hpp"
#include "src/cli/report.hpp"
#include "src/cli/saved_run.hpp"

namespace mohs::cli {
namespace {

/// A run that has achieved nothing by --max-time gets this much longer, or a short limit would be
/// spent on starting up every time.
constexpr double kGraceSeconds = 5;

class JobRunner {
 public:
  JobRunner(Session& session, RunOptions options, std::shared_ptr<Job> job, History history)
      : farm_(session.farm),
        uptime_(session.uptime),
        options_(std::move(options)),
        console_(options_.quiet),
        job_(std::move(job)),
        workload_(job_->workload()),
        fingerprint_(job_->fingerprint()),
        nominal_rates_(job_->nominal_rates()),
        history_(std::move(history)) {
    if (job_->streams() && !OutputStream::can_resume(options_.output)) {
      options_.unsavable = "its output cannot be rewound; give a regular file with -o";
    }
  }

  int run() {
    const bool is_named = !options_.checkpoint.empty();
    if (!is_named) options_.checkpoint = default_checkpoint();
    if (is_named || options_.wants_checkpoint ||
        (options_.unsavable.empty() && std::filesystem::exists(options_.checkpoint))) {
      open_checkpoint();
    }
    if (job_->streams()) open_output();
    summary_.earlier_seconds = history_.seconds;
    summary_.earlier_counts = job_->counts();
    first_progress_ = job_->progress();
    // Until now there was nothing to lose. A job that cannot be saved may be blocked on a pipe.
    if (options_.unsavable.empty()) {
      mpi::catch_stop_signal(SIGTERM);
      mpi::catch_stop_signal(SIGINT);
    }

    try {
      if (prepare()) {
        farm_.run(*job_, [this] { return supervise(); });
        if (job_->finished()) return finish(is_named);
      }
    } catch (const std::exception&) {
      if (farm_.has_crew_failed() && store_) save();
      throw;
    }
    return stop();
  }

 private:
  /// All that the runner reads of a job, as it cannot be asked in the middle of a step.
  struct Snapshot {
    Record record;
    Progress progress;
    Counts counts;
    Facts facts;
  };

  Progress progress() const { return before_step_ ? before_step_->progress : job_->progress(); }

  std::string default_checkpoint() const {
    return fmt::format("mohs-{}-{}.h5", workload_, fingerprint_.substr(0, 8));
  }

  /// Empty if there is none yet.
  std::optional<SavedRun> open_store() {
    const std::optional<checkpoint::Loaded> loaded = store_.emplace(options_.checkpoint).load();
    if (!loaded) return std::nullopt;
    SavedRun saved = saved_run_from(loaded->record);
    if (saved.workload != workload_ || saved.fingerprint != fingerprint_) {
      throw InputError(options_.checkpoint +
                       " is the checkpoint of another job: its input or its options differ");
    }
    if (!loaded->fallback.empty()) console_.warn(loaded->fallback);
    return saved;
  }

  void open_checkpoint() {
    if (!options_.unsavable.empty()) {
      throw InputError("this job cannot have a checkpoint: " + options_.unsavable);
    }
    if (const std::optional<SavedRun> saved = open_store()) {
      job_->restore(saved->job);
      history_ = {saved->seconds, saved->output};
      console_.note(fmt::format("resuming from {} ({})", options_.checkpoint,
                                saved->finished ? "finished" : describe(saved->progress, 0)));
    } else {
      save();  // Finds out now, not in ten minutes, that it cannot be written.
    }
  }

  void open_output() {
    try {
      output_.emplace(options_.output, history_.output);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}; to start over, delete {} and {}.prev", error.what(),
                                   options_.checkpoint, options_.checkpoint));
    }
  }

  void save() {
    Record record = before_step_ ? before_step_->record : job_->save();
    store_->save(to_record({workload_, fingerprint_, std::move(record), options_,
                            history_.seconds + uptime_.seconds(), summary_.finished, progress(),
                            meter_.rate(), std::time(nullptr),
                            output_ ? output_->mark() : history_.output}));
    last_save_ = uptime_.seconds();
  }

  /// False if the job was stopped first.
  bool prepare() {
    constexpr auto kPatience = std::chrono::milliseconds(2);
    while (!job_->prepared()) {
      before_step_ = {job_->save(), job_->progress(), job_->counts(), job_->facts()};
      // The thread owns all that it uses, as a stop does not wait for it.
      std::packaged_task<void()> step([job = job_, rate = farm_rate_] { job->prepare(rate); });
      std::future<void> done = step.get_future();
      std::thread(std::move(step)).detach();
      do {
        farm_.poll(0);
        if (!supervise()) return false;
      } while (done.wait_for(kPatience) != std::future_status::ready);
      done.get();
      before_step_.reset();
    }
    return true;
  }

  void greet_farm() {
    has_greeted_ = true;
    rate_promise_.set_value(farm_.rate(nominal_rates_));
    std::string line = describe(farm_, nominal_rates_.gpu_threads);
    const auto without = std::ranges::find(farm_.crews(), false, &farm::Ready::has_gpu);
    if (options_.resources.backend == Backend::kAuto && without != farm_.crews().end()) {
      line += fmt::format(" (using the CPU, as there is no GPU: {})", without->gpu);
    }
    console_.note(line);
  }

  int stop_signal() const { return std::max(mpi::stop_signal(), farm_.forwarded_signal()); }

  void write_ready_output() {
    try {
      while (const std::optional<Bytes> piece = job_->take_output()) output_->append(*piece);
    } catch (const InputError&) {
      if (store_) save();
      throw;
    }
  }

  /// The runtime's chores. False once the job should stop.
  bool supervise() {
    if (output_ && !before_step_) write_ready_output();
    const double now = uptime_.seconds();
    if (!has_greeted_ && farm_.is_ready()) greet_farm();
    if (has_greeted_ && !before_step_ && !farm_start_) farm_start_ = now;
    if (farm_start_ && meter_.wants_sample(now)) meter_.sample(now, progress().done);
    if (console_.wants_progress(now)) console_.progress(now, describe(progress(), meter_.rate()));
    if (store_ && now - last_save_ >= options_.checkpoint_every) save();

    if (stop_signal() != 0) return false;
    return now < options_.max_time ||
           (now < options_.max_time + kGraceSeconds && !has_progressed());
  }

  bool has_progressed() const {
    const Progress latest = progress();
    return latest.done != first_progress_.done || latest.phase != first_progress_.phase;
  }

  /// Ends the clocks of this run.
  void sum_up() {
    summary_.seconds = uptime_.seconds();
    summary_.farm_seconds = summary_.seconds - farm_start_.value_or(summary_.seconds);
    if (farm_start_) meter_.sample(summary_.seconds, progress().done);
    summary_.counts = before_step_ ? before_step_->counts : job_->counts();
    summary_.facts = before_step_ ? before_step_->facts : job_->facts();
  }

  void write_report() {
    if (!options_.report.empty()) {
      write_output(options_.report, format_report(workload_, summary_, farm_));
    }
  }

  /// A checkpoint that the user did not name is not left behind.
  int finish(bool keeps_checkpoint) {
    if (!has_greeted_) greet_farm();
    summary_.finished = true;
    // The checkpoint goes first, so that an answer that cannot be written is not lost; and an
    // answer in hand is not withheld for want of a checkpoint.
    try {
      if (store_) save();
    } catch (const Fault& fault) {
      console_.warn(fault.what());
    }
    const Job::Answer answer = job_->answer();
    console_.clear_line();
    if (!output_) write_output(options_.output, answer.text);
    if (output_ && output_->size() == 0) output_->append({});
    sum_up();
    write_report();
    if (store_ && !keeps_checkpoint) store_->erase();
    if (!answer.warning.empty()) console_.warn(answer.warning);
    if (!answer.absence.empty()) {
      console_.warn(answer.absence);
      return kNoSolution;
    }
    const Progress last = progress();
    console_.note(fmt::format("finished in {}: {:.3g} {}; {}",
                              format_duration(summary_.earlier_seconds + summary_.seconds),
                              last.done, last.unit, last.best));
    return kSuccess;
  }

  int stop() {
    const int signal = stop_signal();
    const std::string cause = signal != 0 ? mpi::signal_name(signal) : "--max-time";
    sum_up();
    if (!store_ && (signal != SIGUSR1 || !options_.unsavable.empty())) {
      console_.warn("stopped by " + cause + "; the job has no checkpoint, so nothing is saved");
      return 128 + signal;
    }
    if (!store_) open_store();
    if (signal == 0 && !has_progressed()) {
      console_.warn("this run made no progress: the job's next step needs a longer --max-time");
    }
    save();
    write_report();
    console_.warn(fmt::format("stopped by {} ({}); saved to {} for mohs resume", cause,
                              describe(progress(), meter_.rate()), options_.checkpoint));
    return kStopped;
  }

  farm::Farm& farm_;
  const Stopwatch& uptime_;
  RunOptions options_;
  Console console_;
  std::shared_ptr<Job> job_;
  std::string workload_;
  std::string fingerprint_;
  NominalRates nominal_rates_;

  History history_;
  std::optional<OutputStream> output_;
  std::optional<checkpoint::Store> store_;
  double last_save_ = 0;
  std::optional<Snapshot> before_step_;  ///< Set while a step of Job::prepare runs.
  std::promise<double> rate_promise_;
  std::shared_future<double> farm_rate_ = rate_promise_.get_future();
  bool has_greeted_ = false;
  std::optional<double> farm_start_;
  Progress first_progress_;
  RateMeter meter_;
  RunSummary summary_;
};

}  // namespace

int run_job(Session& session, RunOptions options, std::unique_ptr<Job> job, History history) {
  return JobRunner(session, std::move(options), std::move(job), std::move(history)).run();
}

}  // namespace mohs::cli
