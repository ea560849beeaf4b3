#include "mpi/farm/scheduler.hpp"

#include <algorithm>

namespace mohs::farm {
namespace {

constexpr std::size_t kLeasesPerWorker = 2;
/// The most by which one task changes a worker's rate, and how far below its nominal rate a
/// worker starts: a task that is too small costs little, and one too large holds everyone up.
constexpr double kRateStep = 4;
/// A task may take this many times its planned length, and a little more, before it is cut short.
constexpr double kBudgetFactor = 4;
/// Large tasks take long to draw, and the first should not wait for the last.
constexpr std::size_t kMostBytesAtOnce = std::size_t{1} << 20;
/// Handing back has a price, so only a worker this many times faster is worth it.
constexpr double kRecallRatio = 8;

}  // namespace

Scheduler::Scheduler(TaskSource& source, const std::vector<double>& nominal_rates, Pacing pacing,
                     TaskId first_id)
    : source_(source), pacing_(pacing), workers_(nominal_rates.size()), next_id_(first_id) {
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    set_rate(workers_[i], nominal_rates[i] / kRateStep);
    hungry_.insert(static_cast<int>(i));
  }
}

void Scheduler::set_rate(Worker& worker, double rate) {
  total_rate_ += rate - worker.rate;
  worker.rate = rate;
}

void Scheduler::expire(double now) {
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    Worker& worker = workers_[i];
    const auto expired = std::erase_if(worker.holdings, [&](const Holding& holding) {
      if (now < holding.issued + pacing_.lease_timeout) return false;
      if (open_.contains(holding.id)) overdue_.insert(holding.id);
      return true;
    });
    if (expired > 0) {
      // Rests double, so a dead worker soon stops delaying tasks, yet a lost reply costs little.
      worker.rest = std::clamp(2 * worker.rest, pacing_.lease_timeout, 64 * pacing_.lease_timeout);
      worker.resting_until = now + worker.rest;
    }
    if (worker.holdings.size() < kLeasesPerWorker && now >= worker.resting_until) {
      hungry_.insert(static_cast<int>(i));
    } else {
      hungry_.erase(static_cast<int>(i));
    }
  }
}

std::vector<Lease> Scheduler::assign(double now) {
  if (now >= next_expiry_check_) {
    expire(now);
    next_expiry_check_ = now + pacing_.lease_timeout / 16;
  }
  std::vector<Lease> leases;
  if (hungry_.empty()) return leases;
  std::size_t bytes = 0;
  double undrawn = source_.undrawn_weight();

  // Idle workers before busy ones, and the fastest first: they take the overdue tasks.
  std::vector<int> queue(hungry_.begin(), hungry_.end());
  std::ranges::stable_sort(queue, {}, [&](int index) { return -workers_[index].rate; });
  for (std::size_t held = 0; held < kLeasesPerWorker; ++held) {
    for (const int index : queue) {
      Worker& worker = workers_[index];
      if (worker.holdings.size() != held) continue;

      // Two leases then hold three quarters of a worker's share of what is left.
      const double seconds = std::max(
          std::clamp(undrawn / total_rate_ / 2, pacing_.shortest_task, pacing_.longest_task),
          worker.least_task / worker.rate);
      TaskId id = next_id_;
      if (!overdue_.empty()) {
        id = overdue_.extract(overdue_.begin()).value();
        ++reissues_;
      } else if (std::optional<Task> task = source_.draw(id, worker.rate * seconds)) {
        undrawn -= task->weight;
        open_.emplace(next_id_++, std::move(*task));
      } else {
        return leases;
      }

      const Task& task = open_.at(id);
      leases.push_back(
          {index, id, kBudgetFactor * seconds + pacing_.longest_task / 2, task.payload});
      worker.holdings.push_back({id, task.weight, seconds, now});
      if (worker.holdings.size() == kLeasesPerWorker) hungry_.erase(index);
      if ((bytes += task.payload.size()) > kMostBytesAtOnce) return leases;
    }
  }
  return leases;
}

std::vector<int> Scheduler::recall(double now) {
  double idle_rate = 0;
  for (const int index : hungry_) {
    if (workers_[index].holdings.empty()) idle_rate = std::max(idle_rate, workers_[index].rate);
  }
  std::vector<int> recalled;
  for (std::size_t i = 0; idle_rate > 0 && i < workers_.size(); ++i) {
    Worker& worker = workers_[i];
    const bool lags = std::ranges::any_of(worker.holdings, [&](const Holding& holding) {
      return !holding.recalled &&
             now > holding.issued + 2 * (holding.planned + pacing_.shortest_task);
    });
    if (!lags || worker.rate * kRecallRatio > idle_rate) continue;
    for (Holding& holding : worker.holdings) holding.recalled = true;
    recalled.push_back(static_cast<int>(i));
  }
  return recalled;
}

void Scheduler::receive(Reply reply) {
  Worker& worker = workers_.at(reply.worker);
  worker.rest = worker.resting_until = 0;
  const auto holding = std::ranges::find(worker.holdings, reply.id, &Holding::id);
  if (holding != worker.holdings.end()) {
    // A short task that finished may have been mostly overhead: it can show speed, but to take it
    // for slowness would shrink the next one, and so on without end.
    const double share = reply.result.finished_share;
    const bool can_show_slowness = share < 1 || reply.seconds > pacing_.longest_task / 2;
    const double measured = std::max(1.0, holding->weight * share / std::max(reply.seconds, 1e-6));
    const double least = can_show_slowness ? worker.rate / kRateStep : worker.rate;
    set_rate(worker, std::clamp(measured, least, worker.rate * kRateStep));
    worker.holdings.erase(holding);
  }
  if (worker.holdings.size() < kLeasesPerWorker) hungry_.insert(reply.worker);

  const auto task = open_.extract(reply.id);
  if (task.empty()) return;
  overdue_.erase(reply.id);
  ++worker.load.tasks;
  worker.load.weight += task.mapped().weight * reply.result.finished_share;
  worker.load.seconds += reply.seconds;
  source_.commit(reply.id, std::move(reply.result.payload));
}

}  // namespace mohs::farm
