// Every searcher, in every precision and instruction set, against independent oracles.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>

#include "cuda/lattice/cuda_device.hpp"
#include "mohs/core/errors.hpp"
#include "src/lattice/findings.hpp"
#include "src/lattice/fplll_bridge.hpp"
#include "src/lattice/frontier.hpp"
#include "src/lattice/reduce.hpp"
#include "src/lattice/simd_search.hpp"
#include "src/lattice/staged_search.hpp"
#include "src/lattice/walker.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/lattices.hpp"
#include "tests/support/oracle.hpp"

namespace mohs::lattice {
namespace {

enum class Kind { kWalker, kSimd, kSerialLanes, kGpu };

struct Variant {
  const char* name;
  Kind kind;
  Precision precision;
  std::int64_t instruction_set = 0;
};

/// Limits so low that every launch ends early, and every queue fills.
constexpr StageTuning kCramped{.items_per_lane = 2,
                               .step_limit = 48,
                               .grace_steps = 16,
                               .surfaced_limit = 3,
                               .hand_back_limit = SIZE_MAX,
                               .patience = 0};

class Collector final : public SearchClient {
 public:
  Collector(const Basis& basis, const mpz_class& unit, bool shrinks)
      : tally(basis, {SvpQuery::Goal::kList, shrinks ? std::nullopt : std::optional(unit)}, unit),
        unit_(unit) {}

  double radius() override { return quotient(tally.radius_sq(), unit_); }
  void candidate(std::span<const std::int64_t> path) override { tally.add(path); }
  double overrun() override { return lateness; }

  Tally tally;
  double lateness = -1;

 private:
  mpz_class unit_;
};

struct Harvest {
  std::vector<Vector> vectors;
  std::uint64_t nodes = 0;
  std::uint64_t audited_nodes = 0;
  int interruptions = 0;
};

struct Conditions {
  bool shrinks = false;
  double task_weight = HUGE_VAL;
  bool interrupts = false;
};

Harvest search_all(Searcher& searcher, Precision precision, const Basis& basis,
                   const mpz_class& radius_sq, Conditions conditions = {}) {
  const GramSchmidt data = GramSchmidt::of(basis).value();
  const SearchSpace space = search_space(data, radius_sq, precision);
  Collector client(data.basis(), radius_sq, conditions.shrinks);
  Frontier frontier(space.wide, 1);
  for (const Subtree& root : half_tree(data.rank())) frontier.push(root);

  Harvest harvest;
  while (!frontier.pieces().empty()) {
    std::vector<Subtree> task;
    for (const auto& piece :
         frontier.draw(std::min(conditions.task_weight, 1e300), harvest.nodes)) {
      task.push_back(piece.subtree);
    }
    client.lateness = conditions.interrupts && harvest.interruptions < 20 ? 1 : -1;
    const SearchOutcome outcome = searcher.search(space, task, client);
    harvest.nodes += outcome.nodes;
    harvest.audited_nodes += outcome.audited_nodes;
    harvest.interruptions += outcome.unfinished.empty() ? 0 : 1;
    for (const Subtree& subtree : outcome.unfinished) frontier.push(subtree);
  }

  Combiner combiner(data.basis());
  for (std::span paths(client.tally.findings().listed); !paths.empty();) {
    combiner.combine(paths.first(data.rank()));
    harvest.vectors.push_back(combiner.vector());
    paths = paths.subspan(data.rank());
  }
  std::sort(harvest.vectors.rbegin(), harvest.vectors.rend());
  std::ranges::stable_sort(harvest.vectors, {}, test::norm_sq_of);
  return harvest;
}

class SearcherTest : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    if (GetParam().kind == Kind::kGpu) test::need_gpu();
    if (GetParam().instruction_set == 0) return;
    const std::int64_t usable = hwy::SupportedTargets() & GetParam().instruction_set;
    if (usable == 0) GTEST_SKIP() << "this processor lacks the instruction set";
    hwy::SetSupportedTargetsForTest(usable);
  }

  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static std::unique_ptr<Searcher> make(const StageTuning& tuning) {
    if (GetParam().kind == Kind::kWalker) return std::make_unique<WideSearcher>();
    if (GetParam().kind == Kind::kSimd) return make_simd_searcher();
    return make_staged_searcher(
        GetParam().kind == Kind::kGpu ? make_cuda_device(0) : make_serial_device(5), 1, tuning);
  }

  Harvest search(const Basis& basis, const mpz_class& radius_sq, Conditions conditions = {}) {
    if (!searcher) searcher = make({.hand_back_limit = SIZE_MAX, .patience = 0});
    return search_all(*searcher, GetParam().precision, basis, radius_sq, conditions);
  }

  std::unique_ptr<Searcher> searcher;
};

TEST_P(SearcherTest, FindsExactlyTheOraclesVectors) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int n = 1 + trial % 10;
    Basis basis = test::random_matrix(n, n + 1 + trial % 3, trial % 2 == 0 ? 4 : 100'000, random);
    if (!GramSchmidt::of(basis)) continue;
    if (trial % 3 == 0) basis = lll_reduced(basis);
    const mpz_class radius_sq = test::heuristic_radius_sq(basis, std::pow(200, 1.0 / n));
    const Conditions conditions{.task_weight = trial % 4 == 0 ? 500 : HUGE_VAL};
    ASSERT_EQ(search(basis, radius_sq, conditions).vectors,
              test::all_short_vectors(basis, radius_sq))
        << "trial " << trial;
  }
}

TEST_P(SearcherTest, SeparatesNormsThatDifferByOneIn2To120) {
  std::mt19937_64 random(2);
  Basis basis = lll_reduced(test::random_matrix(8, 8, 1000, random));
  for (Vector& row : basis) {
    for (mpz_class& entry : row) entry = (entry << 50) + random() % 1000;
  }
  const auto vectors = test::all_short_vectors(basis, test::heuristic_radius_sq(basis, 1.6));
  ASSERT_GT(vectors.size(), 10);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    const mpz_class edge = test::norm_sq_of(vectors[i]);
    EXPECT_EQ(search(basis, edge).vectors.size(), i + 1);
    EXPECT_EQ(search(basis, edge - 1).vectors.size(), i);
  }
}

TEST_P(SearcherTest, HandlesCoefficientsBeyondItsLanes) {
  std::mt19937_64 random(3);
  for (const long scale : {100L, 130L, 300L, 33'000L}) {
    const Basis flat_top{{scale * 3, 0, 0}, {scale + 17, scale * 2, 0}, {scale / 3, scale / 7, 1}};
    EXPECT_EQ(search(flat_top, scale * scale).vectors,
              test::all_short_vectors(flat_top, scale * scale));
    const Basis flat_bottom{{1, 0}, {0, scale / 2}};
    EXPECT_EQ(search(flat_bottom, scale * scale / 2).vectors,
              test::all_short_vectors(flat_bottom, scale * scale / 2));
  }
  // Plants (0, ..., 0, 1000), with coefficients that grow by half at each level.
  Basis hidden = test::ill_conditioned(42, random);
  hidden.back().back() = 1000;
  Vector sum = hidden.back();
  for (int row = 40; row >= 0; --row) {
    const mpz_class x = -sum[row] / hidden[row][row];
    for (int j = 0; j < row; ++j) sum[j] += x * hidden[row][j];
    hidden.back()[row] -= sum[row] + x * hidden[row][row];
  }
  const mpz_class radius_sq = 1000 * 1000;
  ASSERT_EQ(test::all_short_vectors(hidden, radius_sq).size(), 1);
  EXPECT_EQ(search(hidden, radius_sq).vectors, test::all_short_vectors(hidden, radius_sq));
}

TEST_P(SearcherTest, VisitsFplllsNodes) {
  const Basis basis = test::reduced_challenge(40, 2);
  const mpz_class radius_sq = test::heuristic_radius_sq(basis, 1.08);
  const auto expected = static_cast<double>(fplll_nodes(basis, radius_sq.get_d()));
  const Harvest harvest = search(basis, radius_sq);
  EXPECT_NEAR(static_cast<double>(harvest.nodes), expected, 0.005 * expected);
  EXPECT_EQ(harvest.audited_nodes > 0, GetParam().kind >= Kind::kSerialLanes);
}

TEST_P(SearcherTest, CountsLeechsVectorsWithCrampedQueues) {
  searcher = make(kCramped);
  EXPECT_EQ(search(lll_reduced(test::leech()), 32).vectors.size(), 98280);
}

TEST_P(SearcherTest, CrossesManyStages) {
  EXPECT_EQ(search(test::checkerboard(100), 2).vectors.size(), 100 * 99);
}

TEST_P(SearcherTest, HandsBackExactlyWhatItHasNotDone) {
  const Basis basis = test::reduced_challenge(34, 3);
  const mpz_class radius_sq = test::heuristic_radius_sq(basis, 1.2);
  WideSearcher reference;
  const Harvest whole = search_all(reference, Precision::kWide, basis, radius_sq);
  const Harvest parts = search(basis, radius_sq, {.interrupts = true});
  EXPECT_GT(parts.interruptions, 0);
  EXPECT_GT(whole.vectors.size(), 100);
  EXPECT_EQ(parts.vectors, whole.vectors);
  EXPECT_NEAR(parts.nodes, whole.nodes, 0.005 * whole.nodes);
}

TEST_P(SearcherTest, KeepsEveryTieWhileTheRadiusShrinks) {
  std::mt19937_64 random(4);
  searcher = make(kCramped);
  for (int trial = 0; trial < 10; ++trial) {
    const Basis basis = test::scrambled(test::checkerboard(12), 8, random);
    EXPECT_EQ(search(basis, 6 + trial, {.shrinks = true}).vectors.size(), 12 * 11);
  }
  const Basis basis = test::reduced_challenge(30, 5);
  const mpz_class radius_sq = test::heuristic_radius_sq(basis, 1.3);
  const Harvest fixed = search(basis, radius_sq);
  const Harvest shrinking = search(basis, radius_sq, {.shrinks = true});
  EXPECT_EQ(shrinking.vectors, std::vector<Vector>(1, fixed.vectors.at(0)));
  EXPECT_LT(shrinking.nodes, fixed.nodes);
}

INSTANTIATE_TEST_SUITE_P(
    All, SearcherTest,
    testing::Values(Variant{"Walker", Kind::kWalker, Precision::kWide},
                    Variant{"SimdBest", Kind::kSimd, Precision::kSingle},
                    Variant{"SimdAvx2", Kind::kSimd, Precision::kSingle, HWY_AVX2},
                    Variant{"SimdSse4", Kind::kSimd, Precision::kSingle, HWY_SSE4},
                    Variant{"SimdPortable", Kind::kSimd, Precision::kSingle,
                            HWY_SCALAR | HWY_EMU128},
                    Variant{"SerialSingle", Kind::kSerialLanes, Precision::kSingle},
                    Variant{"SerialDouble", Kind::kSerialLanes, Precision::kDouble},
                    Variant{"GpuSingle", Kind::kGpu, Precision::kSingle},
                    Variant{"GpuDouble", Kind::kGpu, Precision::kDouble}),
    [](const auto& variant) { return variant.param.name; });

/// Computes each length wrongly by one part in a thousand.
class FaultyDevice final : public LaneDevice {
 public:
  std::size_t lanes() const override { return sound_->lanes(); }
  Memory allocate(std::size_t words) override { return sound_->allocate(words); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    sound_->copy(to, from, bytes);
  }

  LaunchCounts run(Precision precision, Launch launch) override {
    const auto* first = static_cast<const LevelScale<float>*>(launch.scales);
    std::vector<LevelScale<float>> scales(first, first + launch.slots);
    for (LevelScale<float>& scale : scales) scale.ratio *= 0.999F;
    launch.scales = scales.data();
    return sound_->run(precision, launch);
  }

 private:
  std::unique_ptr<LaneDevice> sound_ = make_serial_device(3);
};

TEST(StagedSearch, AuditCatchesADeviceThatLosesNodes) {
  const Basis basis = test::reduced_challenge(40, 2);
  const auto searcher = make_staged_searcher(std::make_unique<FaultyDevice>(), 1);
  EXPECT_THROW(search_all(*searcher, Precision::kSingle, basis,
                          test::heuristic_radius_sq(basis, 1.1), {.task_weight = 1e6}),
               Fault);
}

TEST(StagedSearch, AbandonsWhatIsTooMuchToHandBack) {
  const GramSchmidt data = GramSchmidt::of(test::reduced_challenge(40, 2)).value();
  const mpz_class radius_sq = test::heuristic_radius_sq(data.basis(), 1.1);
  Collector client(data.basis(), radius_sq, false);
  client.lateness = 3;
  const SearchOutcome outcome =
      make_staged_searcher(make_serial_device(4), 1, {.hand_back_limit = 1})
          ->search(search_space(data, radius_sq), half_tree(40), client);
  EXPECT_TRUE(outcome.abandoned);
  EXPECT_EQ(outcome.nodes, 0);
}

}  // namespace
}  // namespace mohs::lattice
