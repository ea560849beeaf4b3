// The real survivors in the outside data, each with its complete list of relations.

#include <algorithm>
#include <cmath>

#include "src/core/text_input.hpp"
#include "tests/cli/cli_fixture.hpp"
#include "tests/support/factoring.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::test {
namespace {

using Row = std::map<std::string, std::string>;

std::string unpacked(const std::string& name) {
  return read_text(shared_path("data/nfs/" + name), SIZE_MAX).text;
}

/// The back end, and whether the cofactors are dropped.
class CofactorSets : public CliTest,
                     public testing::WithParamInterface<std::tuple<std::string, bool>> {
 protected:
  void SetUp() override {
    if (std::get<0>(GetParam()) == "cuda") need_gpu();
    const std::string index = shared_path("data/nfs/index.tsv");
    if (!std::filesystem::exists(index)) GTEST_SKIP() << index << " is absent";
    sets = read_table(index);
  }

  /// The share of the relations that is found. None may be false.
  double share_found(const Row& set, const Words& options) const {
    const auto& [backend, is_bare] = GetParam();
    std::string input = shared_path("data/nfs/" + set.at("survivors_file"));
    if (is_bare) {
      std::string bare;
      for (const std::string& line : lines_of(unpacked(set.at("survivors_file")))) {
        bare += (line[0] == '#' ? line : line.substr(0, line.find(' ', line.find(' ') + 1))) + '\n';
      }
      input = scratch.write("bare", bare);
    }
    // With one thread, the GPU gets every line.
    Words job{"cofactor",  input,   "--poly",    shared_path("data/nfs/" + set.at("poly")),
              "--backend", backend, "--threads", backend == "cuda" ? "1" : "0"};
    for (const char* name : {"lim0", "lim1", "lpb0", "lpb1", "mfb0", "mfb1"}) {
      job = job + Words{std::string("--") + name, set.at(name)};
    }
    const Outcome outcome = mohs(job + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;

    const Words found = lines_of(outcome.out);
    const Words all = lines_of(unpacked(set.at("relations_file")));
    auto rest = all.begin();
    for (const std::string& line : found) {
      rest = std::find(rest, all.end(), line);
      if (rest++ == all.end()) {
        ADD_FAILURE() << "false, or out of order: " << line;
        break;
      }
    }
    return static_cast<double>(found.size()) / static_cast<double>(all.size());
  }

  std::vector<Row> sets;
};

TEST_P(CofactorSets, YieldOneFindsEveryRelation) {
  for (const Row& set : sets) EXPECT_EQ(share_found(set, {"--yield", "1"}), 1) << set.at("name");
}

TEST_P(CofactorSets, LesserYieldsAreKept) {
  for (const Row& set : sets) {
    const double relations = std::stod(set.at("relations"));
    if (relations < 500) continue;
    EXPECT_GE(share_found(set, {}), 0.995) << set.at("name");
    EXPECT_GE(share_found(set, {"--yield", "0.95"}), 0.95 - 2 * std::sqrt(0.95 * 0.05 / relations))
        << set.at("name");
  }
}

INSTANTIATE_TEST_SUITE_P(, CofactorSets,
                         testing::Combine(testing::Values("cpu", "cuda"), testing::Bool()),
                         [](const auto& run) {
                           return std::get<0>(run.param) + (std::get<1>(run.param) ? "_bare" : "");
                         });

}  // namespace
}  // namespace mohs::test
