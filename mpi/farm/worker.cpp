#include "mpi/farm/worker.hpp"

#include <cmath>

#include "src/core/time.hpp"

namespace mohs::farm {
namespace {

class LeaseContext final : public TaskContext {
 public:
  LeaseContext(const Lease& lease, const Shift& shift, Mailbox& mailbox)
      : lease_(lease), shift_(shift), mailbox_(mailbox) {}

  double seconds() const { return running_.seconds(); }

  double overrun() override { return shift_.has_ended() ? HUGE_VAL : seconds() - lease_.budget; }
  std::optional<Bytes> news() override { return shift_.news_since(edition_); }
  void hint(Bytes hint) override { mailbox_.post(Hint{lease_.id, std::move(hint)}); }

 private:
  const Lease& lease_;
  const Shift& shift_;
  Mailbox& mailbox_;
  Stopwatch running_;
  unsigned edition_ = 0;
};

}  // namespace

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

Worker::Worker(std::optional<int> gpu, Mailbox& mailbox)
    : thread_([this, gpu, &mailbox] { mailbox.post_failure_of([&] { work(gpu, mailbox); }); }) {}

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
    waiting_.push_back({std::move(lease), std::move(shift)});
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

void Worker::work(std::optional<int> gpu, Mailbox& mailbox) {
  std::shared_ptr<const Shift> shift;
  std::unique_ptr<Engine> engine;
  while (const std::optional<Assignment> assignment = next()) {
    if (assignment->shift->has_ended()) continue;
    if (assignment->shift != shift) {
      engine.reset();  // The old engine's memory must be free before the new one asks for its own.
      shift = assignment->shift;
      engine = shift->make_engine(gpu);
    }
    const Lease& lease = assignment->lease;
    LeaseContext context(lease, *shift, mailbox);
    TaskResult result = engine->run(lease.payload, context);
    if (!shift->has_ended()) {
      mailbox.post(Reply{lease.worker, lease.id, context.seconds(), std::move(result)});
    }
  }
}

}  // namespace mohs::farm
