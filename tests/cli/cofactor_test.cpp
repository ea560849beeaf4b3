#include <csignal>
#include <random>
#include <thread>

#include "src/checkpoint/store.hpp"
#include "src/cofactor/polynomial_text.hpp"
#include "tests/cli/cli_fixture.hpp"
#include "tests/support/factoring.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

const Words kSieve{"--poly", "p",      "--lim0", "16384",  "--lim1", "32768",  "--lpb0",
                   "24",     "--lpb1", "24",     "--mfb0", "48",     "--mfb1", "70"};

class Cofactor : public CliTest {
 protected:
  void SetUp() override {
    ASSERT_EQ(mohs({"generate", "polynomial", "--digits", "60", "-o", "p"}).status, 0);
    survivors = mohs(Words{"generate", "survivors", "--count", "2000"} + kSieve).out;
    scratch.write("in", survivors);
    relations = mohs(job({"in"})).out;
    ASSERT_GT(lines_of(relations).size(), 40U);
  }

  static Words job(const Words& more) { return Words{"cofactor"} + kSieve + more; }

  static std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
  }

  /// Kills the job again and again, on changing ranks and back ends, until it ends by itself.
  void expect_to_survive_kills(const Words& backends, int repeats) {
    scratch.write("long", repeated(survivors, repeats));
    const Words files{"long", "in", "long", "--yield", "0.6"};
    const std::string whole = mohs(job(files + Words{"--backend", backends.back()})).out;
    std::mt19937_64 random(1);
    int kills = 0;
    for (;; ++kills) {
      const auto written = [&] { return exists("out") ? read("out").size() : 0; };
      const std::size_t goal = written() + whole.size() / 8;
      Process process(
          mohs_command(job(files + Words{"-o", "out", "--checkpoint", "c.h5", "--checkpoint-every",
                                         "20ms", "--report", "report.json", "--backend",
                                         backends[kills % backends.size()]}),
                       1 + kills % 3),
          scratch.path(""));
      if (!process.wait_until([&] { return written() > goal; })) {
        ASSERT_EQ(process.finish().status, 0);
        break;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 30));
      process.kill_all();
    }
    EXPECT_GE(kills, 2);
    EXPECT_TRUE(read("out") == whole);
    EXPECT_EQ(report()["survivors"], 2000 * (2 * repeats + 1));
    EXPECT_EQ(report()["relations"], lines_of(whole).size());
  }

  std::string survivors;
  std::string relations;
};

class GpuCofactor : public Cofactor {
  void SetUp() override {
    need_gpu();
    if (has_gpu()) Cofactor::SetUp();
  }
};

TEST_F(Cofactor, PrintsTheTrueRelationsAndReportsEachStage) {
  const std::string expected = true_relations(cofactor::read_polynomials(scratch.path("p")).pair,
                                              {{{16384, 24, 48}, {32768, 24, 70}}}, survivors);
  EXPECT_EQ(mohs(job({"in", "--yield", "1", "--report", "report.json"})).out, expected);
  EXPECT_EQ(report()["survivors"], 2000);
  EXPECT_EQ(report()["relations"], lines_of(expected).size());
  for (const std::string stage : {"parse", "norms", "side0", "side1", "refactor", "check"}) {
    EXPECT_GT(report()[stage + "_count"], 0) << stage;
    EXPECT_GT(report()[stage + "_microseconds"], 0) << stage;
  }
  scratch.write("bare",
                mohs(Words{"generate", "survivors", "--count", "2000", "--bare"} + kSieve).out);
  EXPECT_EQ(mohs(job({"bare", "--yield", "1"})).out, expected);
}

TEST_F(Cofactor, MissesTheSameRelationsOnAnyRanksAndOthersWithAnotherSeed) {
  const Words sparing{"in", "-", "in", "--yield", "0.3"};
  const std::string alone = mohs(job(sparing + Words{"--threads", "1"}), 1, survivors).out;
  EXPECT_LT(alone.size(), 3 * relations.size());
  EXPECT_EQ(mohs(job(sparing), 3, survivors).out, alone);
  EXPECT_NE(mohs(job(sparing + Words{"--seed", "1"}), 1, survivors).out, alone);
}

TEST_F(Cofactor, SurvivesKills) { expect_to_survive_kills({"cpu"}, 100); }

TEST_F(GpuCofactor, SurvivesKillsOnAlternatingBackEnds) {
  expect_to_survive_kills({"cpu", "cuda"}, 2000);
}

TEST_F(Cofactor, KeepsAllBeforeABadLineAndGoesOnWhenToldToSkipIt) {
  scratch.write("bad", survivors + "12 5 1000003 1\n" + survivors + "12 5");
  const std::string place = "bad:" + std::to_string(lines_of(survivors).size() + 1) + ": ";
  for (const int ranks : {1, 2}) {
    const Outcome stopped =
        mohs(job({"bad", "-o", "out", "--checkpoint", "c.h5", "--quiet"}), ranks);
    EXPECT_TRUE(is_refusal(stopped, place));
    EXPECT_TRUE(contains(stopped.err, "polynomial"));
    EXPECT_EQ(read("out"), relations);
  }
  const Outcome skipped =
      mohs({"resume", "c.h5", "--skip-bad", "--quiet", "--report", "report.json"});
  EXPECT_EQ(skipped.status, 0);
  EXPECT_TRUE(contains(skipped.err, "skipped 2 bad lines"));
  EXPECT_EQ(read("out"), relations + relations);
  EXPECT_EQ(report()["survivors"], 4000);
}

TEST_F(Cofactor, SaysWhereACutOrDamagedFileEnds) {
  scratch.write("cut", survivors.substr(0, survivors.size() - 3));
  EXPECT_TRUE(is_refusal(mohs(job({"cut", "-o", "out", "--quiet"})), "may be cut short"));

  const std::string packed = Process({"gzip", "-c", "in"}, scratch.path("")).finish().out;
  scratch.write("cut.gz", packed.substr(0, packed.size() / 2));
  const Outcome outcome = mohs(job({"cut", "cut.gz", "in", "--skip-bad", "--quiet"}));
  EXPECT_TRUE(contains(outcome.err, "nothing could be read after cut.gz:"));
  EXPECT_TRUE(outcome.out.ends_with(relations));
}

TEST_F(Cofactor, FollowsASieverAcrossAStop) {
  const Words follow = job({"--follow", "s", "-o", "out", "--checkpoint", "c.h5", "--config",
                            source_path("configs/cofactor-follow.conf")});
  const auto complete = [&](const std::string& name) {
    std::filesystem::rename(scratch.write(name + ".part", survivors), scratch.path(name));
  };
  const auto has_written = [&](int files) {
    return [&, files] { return exists("out") && read("out") == repeated(relations, files); };
  };
  Process first(mohs_command(follow), scratch.path(""));
  complete("s.0");
  ASSERT_TRUE(first.wait_until(has_written(1)));
  scratch.write("s.2.part", "unfinished");
  complete("s.1");
  ASSERT_TRUE(first.wait_until(has_written(2)));
  kill(first.id(), SIGTERM);
  EXPECT_EQ(first.finish().status, 75);

  std::filesystem::remove(scratch.path("s.0"));
  Process second(mohs_command({"resume", "c.h5"}), scratch.path(""));
  complete("s.2");
  scratch.write("s.done", "");
  EXPECT_EQ(second.finish().status, 0);
  EXPECT_TRUE(has_written(3)());
}

TEST_F(Cofactor, NeedsNoMoreMemoryForMoreSurvivors) {
  // Bounds that drop every pair at once, so that the input passes as fast as it can.
  const auto peak_kilobytes = [&](int repeats) {
    scratch.write("long", repeated(survivors, repeats));
    Process process(
        mohs_command({"cofactor",  "long", "--poly",    "p",  "--lim0", "0",  "--lim1", "0",
                      "--lpb0",    "24",   "--lpb1",    "24", "--mfb0", "0",  "--mfb1", "0",
                      "--backend", "cpu",  "--threads", "1",  "-o",     "out"}),
        scratch.path(""));
    long peak = 0;
    process.wait_until([&] {
      std::ifstream status("/proc/" + std::to_string(process.id()) + "/status");
      for (std::string word; status >> word;) {
        if (word == "VmHWM:" || word == "VmRSS:")
          peak = std::max(peak, (status >> word, std::stol(word)));
      }
      return false;
    });
    EXPECT_EQ(process.finish().status, 0);
    return peak;
  };
  EXPECT_LT(peak_kilobytes(4000), peak_kilobytes(1000) + 100'000);
}

TEST_F(Cofactor, TakesMissingBoundsFromAGgnfsFile) {
  scratch.write("job",
                read("p") + "rlim: 16384\nalim: 32768\nlpbr: 24\nlpba: 20\nmfbr: 48\nmfba: 70\n");
  const Outcome outcome =
      mohs({"cofactor", "--poly", "job", "--lpb1", "24", "--lim0", "1.6384e4", "in"});
  EXPECT_EQ(outcome.out, relations);
  EXPECT_TRUE(contains(outcome.err, "--mfb1 70"));
}

TEST_F(Cofactor, OpensACheckpointOfFormat1) {
  const std::string whole = repeated(mohs(job({"in", "--yield", "1"})).out, 20);
  scratch.write("long", repeated(survivors, 20));
  const std::string path =
      scratch.write("c.h5", read_file(source_path("tests/fixtures/cofactor-format1.h5")));
  scratch.write("out", whole.substr(0, checkpoint::load(path)->record.integer("output/bytes")));
  const Outcome outcome = mohs(job({"long", "--yield", "1", "--checkpoint", "c.h5", "-o", "out"}));
  EXPECT_TRUE(contains(outcome.err, "resuming"));
  EXPECT_TRUE(read("out") == whole);
}

TEST_F(Cofactor, NamesEachMistake) {
  ASSERT_EQ(mohs(job({"in", "-o", "out", "--checkpoint", "c.h5"})).status, 0);
  scratch.write("in", survivors + '\n');
  mohs({"generate", "polynomial", "--seed", "1", "-o", "other"});
  const Words bounds(kSieve.begin() + 2, kSieve.end());
  const std::vector<std::pair<Words, std::string>> mistakes{
      {job({}), "files of survivors"},
      {job({"in", "--follow", "s"}), "either"},
      {job({"in", "missing"}), "missing: cannot open"},
      {job({"."}), "directory"},
      {job({"-", "-"}), "standard input"},
      {job({"in", "-o", "in"}), "both"},
      {job({"--follow", "s", "-o", "s.3"}), "both"},
      {job({"--follow", "nowhere/s"}), "no such directory"},
      {job({"in", "--yield", "99"}), "--yield"},
      {job({"in", "--yield", "nan"}), "--yield"},
      {job({"in", "--checkpoint", "d.h5"}), "-o"},
      {job({"-", "-o", "out", "--checkpoint", "d.h5"}), "pipe"},
      {job({"in", "-o", "out", "--checkpoint", "c.h5"}), "another job"},
      {job({"/dev/zero", "--quiet"}), "/dev/zero:1: the line is longer"},
      {job({"p", "--quiet"}), "p:1: "},
      {{"resume", "c.h5"}, "have changed"},
      {Words{"cofactor", "in"} + bounds, "--poly"},
      {Words{"cofactor", "in", "--poly", "other", "--quiet"} + bounds, "in:2: "},
      {{"cofactor", "in", "--poly", "p"}, "--lim0"},
      {{"generate", "survivors", "--lpb0", "63"}, "--lpb0"},
      {{"generate", "survivors", "--lpb1", "12"}, "above 2^lpb1"}};
  for (const auto& [arguments, cause] : mistakes) EXPECT_TRUE(is_refusal(mohs(arguments), cause));
}

TEST_F(Cofactor, BenchmarkCountsTheSameRelations) {
  const Outcome outcome =
      mohs(Words{"bench", "cofactor", "in", "--count", "6000", "--yield", "0.999"} + kSieve);
  EXPECT_TRUE(
      contains(outcome.out,
               "6000 survivors, " + std::to_string(3 * lines_of(relations).size()) + " relations"));
  EXPECT_TRUE(contains(outcome.out, "one core"));
}

}  // namespace
}  // namespace mohs::test
