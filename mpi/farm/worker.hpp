#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "mpi/farm/mailbox.hpp"
#include "src/core/gpu_claim.hpp"

namespace mohs::farm {

/// What a rank's workers share while they are on one job.
class Shift {
 public:
  Shift(EngineFactory factory, int gpu_threads)
      : factory_(std::move(factory)), gpu_threads_(gpu_threads) {}

  int gpu_threads() const { return gpu_threads_; }
  std::unique_ptr<Engine> make_engine(std::optional<int> gpu) const { return factory_(gpu); }

  void end() { ended_ = true; }
  bool has_ended() const { return ended_; }

  void publish(Bytes bulletin);
  /// The bulletin if it is newer than `edition`, which is then brought up to date.
  std::optional<Bytes> news_since(unsigned& edition) const;

 private:
  EngineFactory factory_;
  int gpu_threads_;
  std::atomic<bool> ended_ = false;
  std::atomic<unsigned> edition_ = 0;
  mutable std::mutex mutex_;
  Bytes bulletin_;
};

/// A thread that runs leases on one engine, in order, and posts their replies. After a failure,
/// which it posts, it runs no more.
class Worker {
 public:
  /// It drives its rank's `gpu` in the shifts that have more GPU threads than its `index`.
  Worker(int index, const GpuClaim& gpu, Mailbox& mailbox);

  /// Waits for the running task: end its shift first.
  ~Worker();

  void give(Lease lease, std::shared_ptr<const Shift> shift);

  /// Ends the budgets of the leases given so far.
  void recall() { ++recalls_; }

 private:
  class Context;
  struct Assignment {
    Lease lease;
    std::shared_ptr<const Shift> shift;
    unsigned earlier_recalls;
  };

  std::optional<Assignment> next();
  void work(int index, const GpuClaim& gpu, Mailbox& mailbox);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Assignment> waiting_;
  bool closing_ = false;
  std::atomic<unsigned> recalls_ = 0;
  std::thread thread_;  ///< Last, as it uses the others.
};

}  // namespace mohs::farm
