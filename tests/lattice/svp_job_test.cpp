#include "src/lattice/svp_job.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "src/core/wire.hpp"
#include "src/lattice/basis_text.hpp"
#include "src/lattice/generate.hpp"
#include "src/lattice/reduce.hpp"
#include "src/lattice/svp_engine.hpp"
#include "tests/support/input_error.hpp"
#include "tests/support/lattices.hpp"
#include "tests/support/oracle.hpp"

namespace mohs::lattice {
namespace {

using Goal = SvpQuery::Goal;

class ScriptedContext final : public TaskContext {
 public:
  ScriptedContext(SvpJob& job, bool is_late) : job_(job), is_late_(is_late) {}

  double overrun() override { return is_late_ ? 1.5 : -1; }
  std::optional<Bytes> news() override {
    return job_.bulletin().empty() ? std::nullopt : std::optional(job_.bulletin());
  }
  void hint(Bytes hint) override { job_.hear(hint); }

 private:
  SvpJob& job_;
  bool is_late_;
};

std::shared_future<double> rate_of(double rate) {
  return std::async(std::launch::deferred, [rate] { return rate; });
}

void prepare(SvpJob& job) {
  const std::shared_future<double> rate = rate_of(1e8);
  rate.wait();
  while (!job.prepared()) job.prepare(rate);
}

/// A farm in miniature, with all that can happen to a job: tasks of any size, run on either
/// engine in any order, cut short or abandoned, and the whole job saved and reopened in between.
std::unique_ptr<SvpJob> solve_roughly(const Basis& basis, const SvpQuery& query,
                                      std::uint64_t seed) {
  std::mt19937_64 random(seed);
  auto job = std::make_unique<SvpJob>(basis, query, seed);
  TaskId next_id = 0;
  while (true) {
    job = std::make_unique<SvpJob>(job->save(), seed);
    prepare(*job);
    if (job->finished()) return job;
    const EngineFactory engines =
        svp_engines(job->engine_setup(), [](int /*gpu*/) { return make_serial_device(4); });
    std::deque<std::pair<TaskId, Task>> leased;
    for (int step = 0; step < 30 && !job->finished(); ++step) {
      if (std::optional<Task> task = job->draw(next_id, std::ldexp(1.0, 8 + random() % 14))) {
        leased.emplace(random() % 2 == 0 ? leased.begin() : leased.end(), next_id++, *task);
      }
      if (leased.empty() || random() % 3 == 0) continue;
      const auto [id, task] = leased.front();
      leased.pop_front();
      ScriptedContext context(*job, random() % 5 == 0);
      const auto engine = engines(random() % 2 == 0 ? std::optional(0) : std::nullopt);
      auto result = decode<SvpResult>(engine->run(task.payload, context).payload);
      if (random() % 10 == 0) result.outcome = {.unfinished = {}, .abandoned = true};
      job->commit(id, encode(result));
    }
  }
}

TEST(SvpJob, AnswersEachQueryAsTheOracleDoes) {
  std::mt19937_64 random(1);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const int n = 2 + static_cast<int>(seed % 9);
    const Basis basis = lll_reduced(test::random_matrix(n, n + 1, seed % 2 == 0 ? 2 : 500, random));
    const mpz_class radius_sq = 2 * test::norm_sq_of(basis.front());
    const std::vector<Vector> within = test::all_short_vectors(basis, radius_sq);
    const std::vector<Vector> shortest =
        test::all_short_vectors(basis, test::norm_sq_of(within[0]));

    Basis input = basis;
    input.insert(input.end(), seed % 3, Vector(n + 1));
    input = test::scrambled(input, 6, random);
    const bool reduce = seed % 4 != 0;
    SCOPED_TRACE(seed);
    EXPECT_EQ(solve_roughly(input, {Goal::kList, radius_sq, reduce}, seed)->vectors(), within);
    EXPECT_EQ(solve_roughly(input, {Goal::kCount, radius_sq, reduce}, seed)->count(),
              within.size());
    EXPECT_EQ(solve_roughly(input, {Goal::kList, {}, reduce}, seed)->vectors(), shortest);
    EXPECT_EQ(solve_roughly(input, {Goal::kShortest, radius_sq, reduce}, seed)->answer().text,
              format_vector(shortest[0]) + "\n");
  }
}

TEST(SvpJob, CountsLeechsVectorsWhateverHappens) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    EXPECT_EQ(solve_roughly(test::leech(), {Goal::kCount, 32}, seed)->count(), 98280);
    EXPECT_EQ(solve_roughly(test::leech(), {Goal::kCount, {}}, seed)->count(), 98280);
  }
}

TEST(SvpJob, GivesOneVectorWithAndWithoutReductionAndScouting) {
  const Basis raw = challenge_basis(42, 420, 7);
  const Basis lll = lll_reduced(raw);
  SvpJob unreduced(lll, {Goal::kList, {}, false}, 0);
  prepare(unreduced);
  EXPECT_EQ(unreduced.progress().phase, "scouting for a short vector");

  const auto reduced = solve_roughly(raw, {}, 1);
  EXPECT_GT(std::get<std::int64_t>(reduced->facts().at("block_size")), 2);
  EXPECT_EQ(solve_roughly(lll, {Goal::kList, {}, false}, 2)->vectors(), reduced->vectors());
  const mpz_class norm_sq = test::norm_sq_of(reduced->vectors().at(0));
  EXPECT_EQ(solve_roughly(raw, {Goal::kCount, norm_sq - 1}, 3)->count(), 0);
}

TEST(SvpJob, SaysWhenThereIsNoSolution) {
  EXPECT_NE(solve_roughly({{0, 0}, {0, 0}}, {Goal::kCount, 5}, 0)->answer().absence, "");
  EXPECT_NE(solve_roughly({{3, 4}}, {Goal::kShortest, 24}, 0)->answer().absence, "");
  EXPECT_EQ(solve_roughly({{3, 4}}, {Goal::kShortest, 25}, 0)->answer().text, "[3 4]\n");
  EXPECT_EQ(solve_roughly({{3, 4}}, {Goal::kCount, 0}, 0)->answer().text, "0\n");
}

TEST(SvpJob, NoticesASearchThatSkipsAKnownVector) {
  SvpJob job(test::checkerboard(8), {}, 0);
  prepare(job);
  for (TaskId id = 0; job.draw(id, 1e9); ++id) job.commit(id, encode(SvpResult{}));
  ASSERT_TRUE(job.finished());
  EXPECT_THROW(job.answer(), Fault);
}

TEST(SvpJob, RefusesARecordThatContradictsItself) {
  SvpJob job(test::checkerboard(8), {}, 0);
  prepare(job);
  Record record = job.save();
  record.put("pending", Record::Integers{99, 0, 0});
  EXPECT_TRUE(
      test::refuses([&] { const SvpJob reopened(record, 0); }, "the checkpoint", "contradict"));
}

TEST(SvpJob, RefusesAListPastItsLimit) {
  const Basis basis = test::cubic(4);
  Tally tally(basis, {Goal::kList, 9}, 9);
  const Findings flood{{1, 0, 0, 0}, kMaxListedEntries / 4 + 1, {}};
  EXPECT_TRUE(test::refuses([&] { tally.add(flood); }, "the list", "--count"));
}

}  // namespace
}  // namespace mohs::lattice
