#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "mpi/farm/messages.hpp"

namespace mohs::farm {

/// In seconds.
struct Pacing {
  /// A task is sized to take its worker this long. It is also the most work that a stop loses.
  double longest_task = 0.5;
  /// Tasks shrink toward this as the work runs out, so that all workers end together.
  double shortest_task = 0.02;
  /// A lease that has been out this long is issued again.
  double lease_timeout = 30;
};

/// Decides who does what. It has no clock, thread or transport of its own, and stays correct
/// however its leases and their replies are delayed, repeated or lost: the first reply for a task
/// is committed, and later ones are dropped.
///
/// Workers differ a thousandfold in speed, so each task is cut to its worker's measured rate. Each
/// worker holds two leases, one running and one waiting, and so never waits for the network.
class Scheduler {
 public:
  struct Load {
    std::uint64_t tasks = 0;  ///< Committed.
    double weight = 0;
    double seconds = 0;
  };

  /// One nominal rate for each worker. Tasks are numbered from `first_id`.
  Scheduler(TaskSource& source, const std::vector<double>& nominal_rates, Pacing pacing,
            TaskId first_id = 0);

  /// The worker is never asked for less than `weight`, however slow it seems or little is left.
  void set_least_task(int worker, double weight) { workers_.at(worker).least_task = weight; }

  /// Leases to send at time `now`. If there are any, another call may have more.
  std::vector<Lease> assign(double now);

  /// After assign(): the slow workers that should hand back what they hold, because a far faster
  /// one has been left with nothing. So no job ends waiting for a task that was misjudged.
  std::vector<int> recall(double now);

  void receive(Reply reply);

  TaskId next_id() const { return next_id_; }
  std::uint64_t reissues() const { return reissues_; }
  const Load& load_of(int worker) const { return workers_[worker].load; }

 private:
  struct Holding {
    TaskId id;
    double weight;
    double planned;
    double issued;
    bool recalled = false;
  };

  struct Worker {
    double rate = 0;
    double least_task = 0;
    std::vector<Holding> holdings;
    /// A worker that has let a lease expire gets none until then, or until it is heard from.
    double resting_until = 0;
    double rest = 0;
    Load load;
  };

  void expire(double now);
  void set_rate(Worker& worker, double rate);

  TaskSource& source_;
  Pacing pacing_;
  std::vector<Worker> workers_;
  std::set<int> hungry_;  ///< Workers with room for a lease.
  std::map<TaskId, Task> open_;
  std::set<TaskId> overdue_;
  double total_rate_ = 0;
  double next_expiry_check_ = 0;
  TaskId next_id_;
  std::uint64_t reissues_ = 0;
};

}  // namespace mohs::farm
