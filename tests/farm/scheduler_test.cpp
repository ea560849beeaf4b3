#include "mpi/farm/scheduler.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "tests/farm/range_job.hpp"

namespace mohs::farm {
namespace {

struct Weather {
  double longest_delay = 0;
  double loss = 0;
  double duplication = 0;
};

/// Workers and a network in simulated time. A worker with rate 0 never answers.
class Simulation {
 public:
  Simulation(std::int64_t size, std::vector<double> rates, const std::vector<double>& nominal_rates,
             Weather weather, std::uint64_t seed)
      : job(size),
        scheduler(job, nominal_rates, {}),
        rates_(std::move(rates)),
        free_at_(rates_.size()),
        weather_(weather),
        random_(seed) {}

  /// Returns the time at which the job finished, or gave up.
  double run() {
    constexpr double kTick = 0.005;
    double now = 0;
    for (; !job.finished() && now < 1e5; now += kTick) {
      for (const Lease& lease : scheduler.assign(now)) {
        for (int copy = copies(); copy > 0; --copy) work(lease, now + delay());
      }
      while (!replies_.empty() && replies_.begin()->first <= now) {
        scheduler.receive(replies_.extract(replies_.begin()).mapped());
      }
    }
    return now;
  }

  test::RangeJob job;
  Scheduler scheduler;

 private:
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  double delay() { return weather_.longest_delay * std::pow(uniform(), 8); }
  int copies() { return uniform() < weather_.loss ? 0 : 1 + (uniform() < weather_.duplication); }

  void work(const Lease& lease, double arrival) {
    const double rate = rates_[lease.worker];
    if (rate == 0) return;
    const auto range = decode<test::Range>(lease.payload);
    const auto size = static_cast<double>(range.end - range.begin);
    const double done = std::min(size, std::ceil(rate * lease.budget));
    double& free_at = free_at_[lease.worker];
    free_at = std::max(free_at, arrival) + done / rate;
    const Reply reply{lease.worker,
                      lease.id,
                      done / rate,
                      {encode(range.begin + static_cast<std::int64_t>(done)), done / size}};
    for (int copy = copies(); copy > 0; --copy) replies_.emplace(free_at + delay(), reply);
  }

  std::vector<double> rates_;
  std::vector<double> free_at_;
  Weather weather_;
  std::mt19937_64 random_;
  std::multimap<double, Reply> replies_;
};

TEST(Scheduler, AsksForAWorkersLeastTaskHoweverSlowItSeems) {
  test::RangeJob job(10'000);
  Scheduler scheduler(job, {8, 8}, {});
  scheduler.set_least_task(1, 1000);
  const std::vector<Lease> leases = scheduler.assign(0);
  ASSERT_EQ(leases.size(), 4U);
  for (const Lease& lease : leases) {
    const auto range = decode<test::Range>(lease.payload);
    EXPECT_EQ(range.end - range.begin, lease.worker == 1 ? 1000 : 1);
  }
}

TEST(Scheduler, CountsEachPieceOnceUnderDelaysDuplicatesAndLosses) {
  std::uint64_t reissues = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<double> rates(1 + random() % 12);
    for (double& rate : rates) rate = static_cast<double>(100 << random() % 8);
    Simulation simulation(200'000, rates, std::vector<double>(rates.size(), 20'000),
                          {.longest_delay = 45, .loss = 0.05, .duplication = 0.1}, seed);
    simulation.run();
    ASSERT_TRUE(simulation.job.finished()) << "seed " << seed;
    ASSERT_TRUE(simulation.job.visited_each_once()) << "seed " << seed;
    reissues += simulation.scheduler.reissues();
  }
  EXPECT_GT(reissues, 100);
}

TEST(Scheduler, FinishesWithoutItsDeadWorkers) {
  Simulation simulation(100'000, {0, 1e4, 0, 0}, {1e6, 1e4, 1e4, 1e4}, {}, 1);
  EXPECT_LT(simulation.run(), 100);
  EXPECT_TRUE(simulation.job.visited_each_once());
  EXPECT_EQ(simulation.scheduler.load_of(1).weight, 100'000);
}

TEST(Scheduler, KeepsUnequalWorkersBusyToTheEndDespiteLatency) {
  std::vector<double> rates(16, 200);
  rates[0] = 2e5;
  rates[8] = 1e5;
  std::vector<double> nominal(16, 1000);
  nominal[0] = nominal[8] = 1e5;
  constexpr std::int64_t kSize = 9'000'000;
  Simulation simulation(kSize, rates, nominal, {.longest_delay = 0.1}, 2);
  const double ideal = kSize / std::accumulate(rates.begin(), rates.end(), 0.0);
  EXPECT_LT(simulation.run(), 1.03 * ideal);
  EXPECT_TRUE(simulation.job.visited_each_once());
  EXPECT_EQ(simulation.job.most_leased, 2 * rates.size());
  EXPECT_EQ(simulation.scheduler.reissues(), 0);
}

TEST(Scheduler, RecallsALateSlowWorkerOnceAFastOneIsIdle) {
  test::RangeJob job(1'000'000);
  Scheduler scheduler(job, {1e7, 1e4}, {});
  double now = 0;
  while (job.undrawn_weight() > 0) {
    const std::vector<Lease> leases = scheduler.assign(now);
    for (const Lease& lease : leases) {
      const Bytes end = encode(decode<test::Range>(lease.payload).end);
      if (lease.worker == 0) scheduler.receive({0, lease.id, 0.01, {end}});
    }
  }
  EXPECT_TRUE(scheduler.recall(now).empty());
  now += 5;
  EXPECT_TRUE(scheduler.assign(now).empty());
  EXPECT_EQ(scheduler.recall(now), std::vector{1});
  EXPECT_TRUE(scheduler.recall(now).empty());
}

}  // namespace
}  // namespace mohs::farm
