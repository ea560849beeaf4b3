#include <csignal>
#include <random>
#include <thread>

#include "src/checkpoint/store.hpp"
#include "src/lattice/generate.hpp"
#include "tests/cli/cli_fixture.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/lattices.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

class Resume : public CliTest {
 protected:
  /// A search that no test outlasts.
  Words endless() const {
    const Basis basis = reduced_challenge(70, 1);
    write_basis("endless.txt", basis);
    return {"svp",
            "endless.txt",
            "--no-reduce",
            "--radius-sq",
            heuristic_radius_sq(basis, 1.1).get_str(),
            "--count",
            "--report",
            "report.json"};
  }

  double saved_nodes() const {
    const auto loaded = checkpoint::load(scratch.path("c.h5"));
    return loaded ? loaded->record.real("progress/done") : -1;
  }

  /// Kills `job` at random moments, on changing ranks and back ends, until it finishes. Each run
  /// lives to see a checkpoint with new work in it. Returns the answer.
  std::string survive_kills(const Words& job, const Words& backends, std::uint64_t seed,
                            int& kills) {
    std::mt19937_64 random(seed);
    for (const char* name : {"c.h5", "c.h5.prev"}) std::filesystem::remove(scratch.path(name));
    for (std::size_t run = seed;; ++run) {
      const double before = std::max(0.0, saved_nodes());
      const Words start = exists("c.h5") && random() % 2 == 0 ? Words{"resume", "c.h5"} : job;
      const Words options{
          "--checkpoint", "c.h5", "--checkpoint-every", "1ms",
          "--threads",    "1",    "--backend",          backends[run % backends.size()]};
      Process process(mohs_command(start + options, 1 + static_cast<int>(random() % 4)),
                      scratch.path(""));
      process.wait_until([&] { return saved_nodes() > before; });
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
      process.kill_all();
      const Outcome outcome = process.finish();
      // A run that was killed while it printed has given only part of the answer.
      if (outcome.status == 0) return outcome.out;
      EXPECT_GT(outcome.status, 128) << outcome.err;
      if (HasFailure()) return {};
      ++kills;
    }
  }

  void expect_leech_to_survive(const Words& backends) {
    write_basis("leech.txt", leech());
    int kills = 0;
    for (std::uint64_t seed = 0; kills < 8 && seed < 40; ++seed) {
      ASSERT_EQ(survive_kills({"svp", "leech.txt", "--radius-sq", "47", "--count"}, backends, seed,
                              kills),
                "98280\n");
    }
    EXPECT_GE(kills, 8);
  }
};

class GpuResume : public Resume {
  void SetUp() override { need_gpu(); }
};

TEST_F(Resume, LeechSurvivesKills) { expect_leech_to_survive({"cpu"}); }

TEST_F(GpuResume, LeechSurvivesKillsOnAlternatingBackEnds) {
  expect_leech_to_survive({"cpu", "cuda"});
}

TEST_F(Resume, AListSurvivesKillsWithNothingLostOrRepeated) {
  const Basis basis = reduced_challenge(42, 2);
  write_basis("b.txt", basis);
  const Words job{"svp",    "b.txt",       "--no-reduce",
                  "--list", "--radius-sq", heuristic_radius_sq(basis, 1.18).get_str()};
  const std::string whole = mohs(job).out;
  EXPECT_GT(std::ranges::count(whole, '\n'), 100);
  int kills = 0;
  EXPECT_EQ(survive_kills(job, {"cpu", "auto"}, 0, kills), whole);
  EXPECT_GT(kills, 0);
}

TEST_F(Resume, StopsAtMaxTimeAndGoesOnWithoutTheInput) {
  write_basis("b.txt", lattice::challenge_basis(48, 480, 3));
  const std::string whole = mohs({"svp", "b.txt"}).out;
  Outcome outcome = mohs({"svp", "b.txt", "--checkpoint", "c.h5", "--max-time", "1ms", "-o",
                          "answer", "--report", "report.json"});
  ASSERT_EQ(outcome.status, 75);
  EXPECT_FALSE(exists("answer"));
  std::filesystem::remove(scratch.path("b.txt"));

  double nodes = 0;
  while (outcome.status == 75) {
    nodes += report()["this_run"]["nodes"].get<double>();
    EXPECT_EQ(report()["finished"], false);
    outcome = mohs({"resume", "c.h5", "--max-time", "1ms"});
  }
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read("answer"), whole);
  EXPECT_EQ(report()["nodes"], nodes + report()["this_run"]["nodes"].get<double>());
  EXPECT_GT(report()["seconds"], report()["this_run"]["seconds"]);

  EXPECT_TRUE(contains(mohs({"status", "c.h5"}).out, "finished"));
  EXPECT_EQ(mohs({"resume", "c.h5", "-o", "-"}).out, whole);
  EXPECT_EQ(report()["this_run"]["nodes"], 0);
}

TEST_F(Resume, SavesOnEachStopSignal) {
  const Words job = endless() + Words{"--checkpoint", "c.h5"};
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    const double before = saved_nodes();
    Process process(mohs_command(job), scratch.path(""));
    ASSERT_TRUE(process.wait_until([&] { return contains(process.err_so_far(), "nodes/s"); }));
    kill(process.id(), signal);
    const Outcome outcome = process.finish();
    EXPECT_EQ(outcome.status, 75);
    EXPECT_EQ(outcome.out, "");
    EXPECT_FALSE(contains(outcome.err, "\r"));
    EXPECT_GT(saved_nodes(), before);
  }
  EXPECT_TRUE(contains(mohs({"status", "c.h5"}).out, " left"));
}

TEST_F(Resume, SavesOnASignalToMpirunOrToAnyOneRank) {
  for (const bool to_launcher : {true, false}) {
    Process process(mohs_command(endless() + Words{"--checkpoint", "c.h5"}, 3), scratch.path(""));
    ASSERT_TRUE(process.wait_until([&] { return contains(process.err_so_far(), "3 ranks"); }));
    kill(to_launcher ? process.id() : process.children().back(), SIGUSR1);
    const Outcome outcome = process.finish();
    EXPECT_EQ(outcome.status, 75);
    EXPECT_TRUE(contains(outcome.messages().back(), "stopped by SIGUSR1"));
  }
}

TEST_F(Resume, NamesItsOwnCheckpointIfMaxTimeComesWithoutOne) {
  scratch.write("b.txt", "[[5 0][2 1]]");
  const Words small{"svp", "b.txt", "--checkpoint-every", "1ms"};
  EXPECT_EQ(mohs(small).out, "[2 1]\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);

  const Words job = endless() + Words{"--max-time", "1ms"};
  const Outcome first = mohs(job);
  EXPECT_EQ(first.status, 75);
  EXPECT_TRUE(contains(first.err, "saved to mohs-svp-"));
  EXPECT_TRUE(contains(mohs(job).err, "resuming from mohs-svp-"));
  Process plain(mohs_command(endless()), scratch.path(""));
  EXPECT_TRUE(plain.wait_until([&] { return contains(plain.err_so_far(), "1 rank"); }));
  EXPECT_TRUE(contains(plain.err_so_far(), "resuming from mohs-svp-"));
}

TEST_F(Resume, FallsBackFromADamagedCheckpointAndSaysSo) {
  write_basis("leech.txt", leech());
  const Words job{"svp", "leech.txt", "--count", "--checkpoint", "c.h5", "--quiet"};
  ASSERT_EQ(mohs(job).out, "98280\n");
  for (const bool truncates : {true, false}) {
    std::string bytes = read("c.h5");
    bytes[bytes.size() / 2] ^= 4;
    scratch.write("c.h5", truncates ? read("c.h5").substr(0, 3000) : bytes);
    const Outcome outcome = mohs(truncates ? job : Words{"resume", "c.h5", "--quiet"}, 2);
    EXPECT_EQ(outcome.out, "98280\n");
    ASSERT_EQ(outcome.messages().size(), 1);
    EXPECT_TRUE(contains(outcome.err, "falling back to the previous checkpoint"));
  }
  scratch.write("c.h5", "");
  scratch.write("c.h5.prev", "");
  EXPECT_TRUE(is_refusal(mohs(job), "damaged"));
}

TEST_F(Resume, RefusesTheCheckpointOfAnotherJob) {
  scratch.write("a.txt", "[[5 0][2 1]]");
  ASSERT_EQ(mohs({"svp", "a.txt", "--checkpoint", "c.h5"}).status, 0);
  const std::string saved = read("c.h5");
  EXPECT_TRUE(is_refusal(mohs({"svp", "-", "--checkpoint", "c.h5"}, 2, "5 0\n2 2"), "another job"));
  EXPECT_TRUE(is_refusal(mohs({"svp", "a.txt", "--count", "--checkpoint", "c.h5"}), "another job"));
  EXPECT_EQ(read("c.h5"), saved);
  EXPECT_EQ(mohs({"svp", "-", "--checkpoint", "c.h5"}, 1, "5, 0\n2, 1").out, "[2 1]\n");
}

/// The fixture is a count of leech(), stopped part way. It must open for ever.
TEST_F(Resume, OpensFormat1) {
  write_basis("leech.txt", leech());
  const Words job{"svp", "leech.txt", "--radius-sq", "32", "--count", "--report", "report.json"};
  for (const Words& start :
       {Words{"resume", "c.h5", "--report", "report.json"}, job + Words{"--checkpoint", "c.h5"}}) {
    scratch.write("c.h5", read_file(source_path("tests/fixtures/svp-format1.h5")));
    EXPECT_EQ(mohs(start).out, "98280\n");
    EXPECT_GT(report()["this_run"]["nodes"], 0);
    EXPECT_GT(report()["nodes"], report()["this_run"]["nodes"]);
  }
}

}  // namespace
}  // namespace mohs::test
