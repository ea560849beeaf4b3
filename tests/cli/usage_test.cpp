#include <regex>

#include "tests/cli/cli_fixture.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

class Usage : public CliTest {
 protected:
  Usage() { scratch.write("b.txt", "[[5 0]\n[2 1]]\n"); }
};

TEST_F(Usage, PrintsOnlyTheAnswerOnStandardOutput) {
  const Outcome outcome = mohs({"svp", "b.txt"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "[2 1]\n");
  EXPECT_EQ(contains(outcome.err, "using the CPU"), !has_gpu());
  EXPECT_EQ(mohs({"svp", "b.txt", "--quiet"}).err, "");
}

TEST_F(Usage, CountsListsAndTransposes) {
  EXPECT_EQ(mohs({"svp", "b.txt", "--count"}).out, "2\n");
  EXPECT_EQ(mohs({"svp", "b.txt", "--radius-sq", "1e1", "--list"}).out,
            "[2 1]\n[1 -2]\n[3 -1]\n[1 3]\n");
  EXPECT_EQ(mohs({"svp", "b.txt", "--radius-sq=4", "--count", "--no-reduce"}).out, "0\n");
  EXPECT_EQ(mohs({"svp", "b.txt", "--columns"}).out, "[0 1]\n");
}

TEST_F(Usage, ReadsStandardInputUnderMpirunAndAnswersOnce) {
  const Outcome outcome = mohs({"svp", "-", "--report", "report.json"}, 3, "5,0\r\n2,1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "[2 1]\n");
  EXPECT_EQ(report()["ranks"], 3);
  EXPECT_EQ(report()["norm_sq"], "5");
}

TEST_F(Usage, ExitsWith3WhenThereIsNoSolution) {
  for (const int ranks : {1, 2}) {
    const Outcome outcome = mohs({"svp", "-"}, ranks, "[[0 0][0 0]]");
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(mohs({"svp", "b.txt", "--radius-sq", "4"}).status, 3);
}

TEST_F(Usage, RefusesBadInputOnceForAllRanks) {
  scratch.write("bad.txt", "1 2\n3 x\n");
  EXPECT_TRUE(is_refusal(mohs({"svp", "bad.txt"}, 4), "bad.txt:2:"));
  EXPECT_TRUE(is_refusal(mohs({"svp", "--frobnicate"}, 4), "--frobnicate"));
  if (!has_gpu()) {
    EXPECT_TRUE(is_refusal(mohs({"svp", "b.txt", "--backend", "cuda"}, 2), "needs a GPU"));
  }
}

TEST_F(Usage, NamesEachMistake) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{}, "--help"},
      {{"cvs"}, "'cvs'"},
      {{"svp"}, "BASIS"},
      {{"svp", "b.txt", "b.txt"}, "BASIS"},
      {{"svp", "missing\n.txt"}, "missing\\x0a.txt"},
      {{"svp", "b.txt", "--rad", "4"}, "--rad"},
      {{"svp", "b.txt", "--radius-sq", "2.5"}, "--radius-sq"},
      {{"svp", "b.txt", "--radius-sq=-1"}, "--radius-sq"},
      {{"svp", "b.txt", "--radius-sq", "1e40", "--count", "--quiet"}, "radius is too large"},
      {{"svp", "b.txt", "--count", "--list"}, "--list"},
      {{"svp", "b.txt", "--backend", "gpu"}, "auto, cpu or cuda"},
      {{"svp", "b.txt", "--threads", "-2"}, "--threads"},
      {{"svp", "b.txt", "--max-time", "23:30"}, "--max-time"},
      {{"svp", "b.txt", "--checkpoint", "--quiet"}, "--checkpoint"},
      {{"svp", "b.txt", "-o", "no/such/file"}, "no/such/file"},
      {{"svp", "b.txt", "--checkpoint", "no/such/file"}, "no/such/file"},
      {{"svp", "b.txt", "-o", "./b.txt"}, "both the input and the output"},
      {{"svp", "b.txt", "-o", "x", "--checkpoint", "x"}, "both"},
      {{"resume", "nothing.h5"}, "nothing.h5"},
      {{"status", "b.txt"}, "not a mohs checkpoint"},
      {{"generate", "lattice", "--kind", "hexagonal"}, "--kind"},
      {{"bench", "sieve"}, "'sieve'"}};
  for (const auto& [arguments, cause] : mistakes) EXPECT_TRUE(is_refusal(mohs(arguments), cause));
  EXPECT_EQ(read("b.txt"), "[[5 0]\n[2 1]]\n");
}

TEST_F(Usage, TakesOptionsFromAConfigFileBehindTheCommandLine) {
  scratch.write(
      "job.conf",
      "\xef\xbb\xbf# A job.\r\n\r\ninput = b.txt\r\nradius_sq: 10  # squared\r\n--count\r\n"
      "list = no\r\n\toutput = \"a #1 'file'\"");
  EXPECT_EQ(mohs({"svp", "--config", "job.conf"}).out, "");
  EXPECT_EQ(read("a #1 'file'"), "4\n");
  EXPECT_EQ(mohs({"svp", "--config", "job.conf", "--radius-sq", "5", "-o", "-"}).out, "2\n");
}

TEST_F(Usage, NamesTheLineOfABadConfigFile) {
  for (const char* line : {"treads = 2", "threads = two", "count = maybe", "quiet",
                           "seed =", "output = \"open", "config = job.conf"}) {
    scratch.write("job.conf", std::string("quiet\n") + line);
    EXPECT_TRUE(is_refusal(mohs({"svp", "b.txt", "--config", "job.conf"}), "job.conf:2:")) << line;
  }
}

TEST_F(Usage, RunsTheShippedSvpConfigs) {
  int count = 0;
  for (const auto& config : std::filesystem::directory_iterator(source_path("configs"))) {
    if (!config.path().filename().string().starts_with("svp")) continue;
    const Outcome outcome = mohs({"svp", "b.txt", "--config", config.path(), "-o", "-"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out.starts_with("[2 1]\n")) << config.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(Usage, ReportsAnAnswerThatCannotBeWritten) {
  const Outcome outcome = mohs({"svp", "b.txt", "-o", "/dev/full", "--checkpoint", "c.h5"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.err, "No space left"));
  EXPECT_EQ(mohs({"resume", "c.h5", "-o", "-"}).out, "[2 1]\n");
}

TEST_F(Usage, GeneratesLatticesThatItSolves) {
  for (const char* kind : {"challenge", "qary", "knapsack"}) {
    const Words generate{"generate", "lattice", "--kind", kind, "--dimension", "20", "--seed", "3"};
    const std::string basis = mohs(generate).out;
    EXPECT_EQ(mohs(generate, 2).out, basis);
    EXPECT_EQ(mohs({"svp", "-", "--report", "report.json"}, 1, basis).status, 0);
    EXPECT_EQ(report()["rank"], 20);
  }
}

TEST_F(Usage, DescribesItselfAndItsRanks) {
  EXPECT_TRUE(contains(mohs({"--help"}).out, "resume"));
  EXPECT_TRUE(contains(mohs({"svp", "--help"}).out, "--checkpoint-every"));
  EXPECT_TRUE(contains(mohs({"info", "--backend", "cpu", "--threads", "3"}, 2).out,
                       "2 ranks: 6 CPU threads"));
}

TEST_F(Usage, BenchmarksOneTreeWithEachEngine) {
  const std::string table = mohs({"bench", "svp", "--dimension", "36"}, 2).out;
  const std::regex row(R"(\n(mohs|mohs, one core|fplll, one core) +\d+ +(\d+) )");
  std::vector<double> nodes;
  for (std::sregex_iterator match(table.begin(), table.end(), row), end; match != end; ++match) {
    nodes.push_back(std::stod(match->str(2)));
  }
  ASSERT_EQ(nodes.size(), 3) << table;
  EXPECT_NEAR(nodes[0], nodes[2], 0.01 * nodes[2]);
  EXPECT_NEAR(nodes[1], nodes[2], 0.01 * nodes[2]);
}

}  // namespace
}  // namespace mohs::test
