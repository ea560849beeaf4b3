#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "src/cofactor/cofactor_job.hpp"
#include "src/cofactor/engine.hpp"
#include "tests/support/factoring.hpp"
#include "tests/support/scratch.hpp"

namespace mohs::cofactor {
namespace {

struct Overdue final : TaskContext {
  double overrun() override { return 1; }
  std::optional<Bytes> news() override { return std::nullopt; }
  void hint(Bytes /*hint*/) override {}
};

TEST(CofactorJob, WritesEachRelationOnceInOrderThoughTasksComeBackUnfinishedAndShuffled) {
  // Both norms are a. The host gets the pairs whose cofactor is 2^70, and finds their lines bad.
  const cofactor::Setup setup{
      {7, {Polynomial{0, 1}, Polynomial{0, 1}}}, {{{{0, 20, 20}, {0, 20, 20}}}}, true};
  std::string survivors;
  std::string expected;
  for (int a = 1; a <= 3000; ++a) {
    if (a % 100 == 0) survivors += "# q = (1, 0, 0)\n";
    if (a % 30 == 0) survivors += "5 1 1 1180591620717411303424\n";
    survivors += fmt::format("{} 1 1 {}\n", a, a);
    expected += test::relation_line(a, 1, test::factor_by_rho(a), test::factor_by_rho(a));
  }
  const test::ScratchDirectory scratch;
  const std::string path = scratch.write("in", survivors);
  auto job =
      std::make_unique<CofactorJob>(setup, Source{{path, scratch.write("none", ""), path}, ""});
  const auto engine = cofactor_engines(job->engine_setup(), {})(std::nullopt);

  std::mt19937_64 random(1);
  std::vector<std::pair<TaskId, Bytes>> running;
  std::string output;
  int unfinished = 0;
  for (TaskId id = 0; !job->finished(); ++id) {
    if (std::optional<Task> task = job->draw(id, static_cast<double>(random() % 5000))) {
      Overdue context;
      TaskResult result = engine->run(task->payload, context);
      unfinished += result.finished_share < 1 ? 1 : 0;
      running.emplace_back(id, std::move(result.payload));
    }
    while (!running.empty() && random() % 2 == 0) {
      std::swap(running[random() % running.size()], running.back());
      job->commit(running.back().first, std::move(running.back().second));
      running.pop_back();
    }
    while (const std::optional<Bytes> relations = job->take_output()) output += *relations;
    if (!running.empty() && random() % 40 == 0) {
      job = std::make_unique<CofactorJob>(job->save(), false);
      running.clear();
    }
  }
  EXPECT_TRUE(output == expected + expected);
  EXPECT_EQ(job->counts().at("survivors"), 6000);
  EXPECT_EQ(job->counts().at("bad_lines"), 200);
  EXPECT_GT(unfinished, 20);
}

}  // namespace
}  // namespace mohs::cofactor
