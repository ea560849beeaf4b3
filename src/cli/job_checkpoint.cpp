#include "src/cli/job_checkpoint.hpp"

#include <fmt/core.h>

#include <ctime>
#include <filesystem>
#include <utility>

#include "mohs/core/errors.hpp"

namespace mohs::cli {

JobCheckpoint::JobCheckpoint(const RunOptions& options, const SupervisedJob& job, Console& console,
                             std::optional<FoundRun> origin)
    : options_(options), job_(job), console_(console), path_(options.checkpoint) {
  if (path_.empty()) {
    path_ = fmt::format("mohs-{}-{}.h5", job.workload(), job.fingerprint().substr(0, 8));
  }
  if (origin) {
    earlier_ = std::move(origin->run);
    earlier_.job = {};
    origin_stamp_ = std::move(origin->stamp);
  }
}

bool JobCheckpoint::is_wanted() const {
  return !options_.checkpoint.empty() || options_.wants_checkpoint ||
         (options_.unsavable.empty() && std::filesystem::exists(path_));
}

checkpoint::Store& JobCheckpoint::store() { return store_ ? *store_ : store_.emplace(path_); }

void JobCheckpoint::check_job(const SavedRun& saved) const {
  if (saved.workload != job_.workload() || saved.fingerprint != job_.fingerprint()) {
    throw InputError(path_ + " is the checkpoint of another job: its input or its options differ");
  }
}

std::optional<SavedRun> JobCheckpoint::load() {
  const std::optional<checkpoint::Loaded> loaded = store().load();
  if (!loaded) return std::nullopt;
  SavedRun saved = saved_run_from(loaded->record);
  check_job(saved);
  if (!loaded->fallback.empty()) console_.warn(loaded->fallback);
  return saved;
}

bool JobCheckpoint::resume() {
  if (!options_.unsavable.empty()) {
    throw InputError("this job cannot have a checkpoint: " + options_.unsavable);
  }
  // The origin was read without the lock, so a run that was just ending may have saved since.
  if (store().still_holds(origin_stamp_)) {
    check_job(earlier_);
  } else if (std::optional<SavedRun> saved = load()) {
    earlier_ = std::move(*saved);
    job_.job().restore(std::exchange(earlier_.job, {}));
  } else {
    return false;
  }
  console_.note(fmt::format("resuming from {} ({})", path_,
                            earlier_.finished ? "finished" : describe(earlier_.progress, 0)));
  return true;
}

void JobCheckpoint::save(const Moment& moment) {
  store().save(to_record({job_.workload(), job_.fingerprint(), job_.save(), options_,
                          earlier_.seconds + moment.seconds, moment.finished, job_.progress(),
                          moment.rate, std::time(nullptr), moment.output}));
}

void JobCheckpoint::erase_if_unnamed() {
  if (store_ && options_.checkpoint.empty()) store_->erase();
}

}  // namespace mohs::cli
