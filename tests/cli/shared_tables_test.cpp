// The outside tables of known answers, where they are present.

#include <cmath>

#include "tests/cli/cli_fixture.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

struct Layout {
  const char* name;
  std::string backend;
  int ranks;
};

std::string lattice_path(const std::string& name) { return shared_path("data/lattices/" + name); }

class SharedTables : public CliTest, public testing::WithParamInterface<Layout> {
 protected:
  void SetUp() override {
    if (on_gpu()) need_gpu();
    if (!HasFailure() && !std::filesystem::exists(lattice_path("answers.tsv"))) {
      GTEST_SKIP() << "the shared data is absent";
    }
  }

  static bool on_gpu() { return GetParam().backend == "cuda"; }

  /// With one thread a rank has no CPU worker, so the GPU does it all.
  Outcome svp(const std::string& file, const Words& options) const {
    return mohs(Words{"svp", lattice_path(file), "--report", "report.json", "--backend",
                      GetParam().backend, "--threads", on_gpu() ? "1" : "0"} +
                    options,
                GetParam().ranks);
  }
};

TEST_P(SharedTables, ShortestVectors) {
  int checked = 0;
  for (const auto& row : read_table(lattice_path("answers.tsv"))) {
    SCOPED_TRACE(row.at("file"));
    const bool is_exact = row.at("min_vectors") != "-";
    if (!is_exact && std::stoi(row.at("dimension")) > (on_gpu() ? 64 : 56)) continue;
    const Outcome outcome = svp(row.at("file"), {"--list"});
    ++checked;
    ASSERT_EQ(outcome.status, row.at("min_vectors") == "0" ? 3 : 0) << outcome.err;
    if (outcome.status == 3) continue;

    EXPECT_EQ(report()["backend"], GetParam().backend);
    EXPECT_EQ(report()["rank"], std::stoi(row.at("dimension")));
    const std::string first = outcome.out.substr(1, outcome.out.find(']') - 1);
    const mpz_class norm_sq = norm_sq_of(lattice::parse_basis({"answer", first}).at(0));
    if (is_exact) {
      EXPECT_EQ(norm_sq.get_str(), row.at("min_sq_norm"));
      EXPECT_EQ(std::ranges::count(outcome.out, '\n'), std::stol(row.at("min_vectors")));
    } else {
      EXPECT_EQ(std::lround(std::sqrt(norm_sq.get_d())), std::stol(row.at("hall_of_fame_norm")));
    }
  }
  EXPECT_GT(checked, 30);
}

TEST_P(SharedTables, CountsAndNodesAtAFixedRadius) {
  int checked = 0;
  for (const auto& row : read_table(lattice_path("reduced.tsv"))) {
    SCOPED_TRACE(row.at("file"));
    const double nodes = std::stod(row.at("nodes"));
    if (!on_gpu() && nodes > 4e9) continue;
    const Outcome outcome =
        svp(row.at("file"), {"--no-reduce", "--radius-sq", row.at("radius_sq"), "--count"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NEAR(report()["nodes"].get<double>(), nodes, 0.01 * nodes);
    if (row.at("vectors") != "-") {
      EXPECT_EQ(outcome.out, row.at("vectors") + "\n");
    }
    ++checked;
  }
  EXPECT_GE(checked, 3);
}

INSTANTIATE_TEST_SUITE_P(All, SharedTables,
                         testing::Values(Layout{"Cpu1", "cpu", 1}, Layout{"Cpu4", "cpu", 4},
                                         Layout{"Gpu1", "cuda", 1}, Layout{"Gpu4", "cuda", 4}),
                         [](const auto& layout) { return layout.param.name; });

}  // namespace
}  // namespace mohs::test
