#include "mpi/farm/worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "mpi/farm/turns.hpp"
#include "src/core/time.hpp"

namespace mohs::farm {
namespace {

/// Gives this thread the lowest priority. Only a privileged process could raise it again, so it
/// stays for the jobs that follow.
void yield_to_gpu_drivers() { setpriority(PRIO_PROCESS, gettid(), PRIO_MAX - 1); }

}  // namespace

class Worker::Context final : public TaskContext {
 public:
  Context(const Worker& worker, const Assignment& assignment, Mailbox& mailbox)
      : worker_(worker),
        assignment_(assignment),
        mailbox_(mailbox),
        budget_(assignment.lease.budget) {}

  double seconds() const { return running_.seconds(); }

  double overrun() override {
    if (assignment_.shift->has_ended()) return HUGE_VAL;
    if (worker_.recalls_ != assignment_.earlier_recalls) budget_ = std::min(budget_, seconds());
    return seconds() - budget_;
  }

  std::optional<Bytes> news() override { return assignment_.shift->news_since(edition_); }
  void hint(Bytes hint) override { mailbox_.post(Hint{assignment_.lease.id, std::move(hint)}); }

 private:
  const Worker& worker_;
  const Assignment& assignment_;
  Mailbox& mailbox_;
  double budget_;
  Stopwatch running_;
  unsigned edition_ = 0;
};

void Shift::publish(Bytes bulletin) {
  const std::scoped_lock lock(mutex_);
  bulletin_ = std::move(bulletin);
  ++edition_;
}

std::optional<Bytes> Shift::news_since(unsigned& edition) const {
  if (edition == edition_) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  edition = edition_;
  return bulletin_;
}

Worker::Worker(int index, const GpuClaim& gpu, Mailbox& mailbox)
    : thread_([this, index, gpu, &mailbox] {
        mailbox.post_failure_of([&] { work(index, gpu, mailbox); });
      }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::give(Lease lease, std::shared_ptr<const Shift> shift) {
  {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back({std::move(lease), std::move(shift), recalls_});
  }
  changed_.notify_one();
}

std::optional<Worker::Assignment> Worker::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
  if (closing_) return std::nullopt;
  Assignment assignment = std::move(waiting_.front());
  waiting_.pop_front();
  return assignment;
}

void Worker::work(int index, const GpuClaim& gpu, Mailbox& mailbox) {
  Turns turns(gpu.identity);
  std::shared_ptr<const Shift> shift;
  std::unique_ptr<Engine> engine;
  while (const std::optional<Assignment> assignment = next()) {
    if (assignment->shift->has_ended()) continue;
    const int gpu_threads = assignment->shift->gpu_threads();
    const bool drives_gpu = gpu.device && index < gpu_threads;
    if (assignment->shift != shift) {
      engine.reset();  // The old engine's memory must be free before the new one asks for its own.
      shift = assignment->shift;
      if (gpu.device && !drives_gpu) yield_to_gpu_drivers();
      engine = shift->make_engine(drives_gpu ? gpu.device : std::nullopt);
    }
    // Several drivers are there to overlap one's host work with another's kernels.
    const bool takes_turns = drives_gpu && gpu_threads == 1;
    const Turns::Turn turn = takes_turns ? turns.take([&] { return shift->has_ended(); }) : nullptr;
    const Lease& lease = assignment->lease;
    Context context(*this, *assignment, mailbox);
    TaskResult result = engine->run(lease.payload, context);
    if (!shift->has_ended()) {
      mailbox.post(Reply{lease.worker, lease.id, context.seconds(), std::move(result)});
    }
  }
}

}  // namespace mohs::farm
