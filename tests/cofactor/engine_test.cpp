#include "src/cofactor/engine.hpp"

#include <fmt/core.h>

#include "cuda/cofactor/gpu_processor.hpp"
#include "mohs/core/errors.hpp"
#include "src/cofactor/generate/generate.hpp"
#include "src/cofactor/messages.hpp"
#include "src/cofactor/pipeline/audit.hpp"
#include "src/cofactor/pipeline/tables.hpp"
#include "src/cofactor/smooth_numbers.hpp"
#include "tests/cofactor/backends.hpp"
#include "tests/support/factoring.hpp"

namespace mohs::cofactor {
namespace {

using test::Primes;
using test::product_of;

struct Unhurried final : TaskContext {
  double overrun() override { return -1; }
  std::optional<Bytes> news() override { return std::nullopt; }
  void hint(Bytes /*hint*/) override {}
};

Primes operator+(Primes first, const Primes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class CofactorEngine : public test::OnEachBackend {
 protected:
  std::string run(const std::string& lines) {
    Unhurried context;
    const EngineSetup plan{setup.polynomials, Plan(setup.goal), setup.skips_bad};
    const auto engine = cofactor_engines(
        encode(plan), make_gpu_processor)(is_gpu() ? std::optional(0) : std::nullopt);
    const Bytes result = engine->run(task_of({"in", {}, lines, {}, true}), context).payload;
    label = label_of<ResultLabel>(result);
    return std::string(text_of(result));
  }

  /// Whether (1, 1) is printed, when its norm on side 1 is made of these primes. It is tried with
  /// its cofactor and bare. The line must be right, and both must agree.
  bool is_relation(const Primes& small, const Primes& special, const Primes& cofactor) {
    const Primes all = small + special + cofactor;
    setup.polynomials.sides = {Polynomial{5, 1}, Polynomial{product_of(all) - 1, 1}};
    const std::string relations =
        run(fmt::format("# q = ({}, 1, 1)\n1 1 1 {}\n1 1\n", product_of(special).get_str(),
                        product_of(cofactor).get_str()));
    const std::string line = test::relation_line(1, 1, {2, 3}, all);
    EXPECT_EQ(label.first_error, "");
    EXPECT_EQ(relations, relations.empty() ? "" : line + line);
    return !relations.empty();
  }

  cofactor::Setup setup{{}, {{{{1000, 20, 20}, {100000, 32, 128}}}, 1, 0}};
  ResultLabel label;
  test::Numbers numbers{1};
  const Primes sieved{2, 2, 3, 4099, 65537, 65537, 99991};
  const Primes q{1000003};
};

TEST_P(CofactorEngine, SplitsStrongPseudoprimes) {
  const Primes to_nine_bases{149491, 747451, 34233211};
  EXPECT_TRUE(is_relation(sieved, q, to_nine_bases));
  EXPECT_TRUE(is_relation(sieved, q, to_nine_bases + Primes{numbers.prime(32)}));
  EXPECT_TRUE(is_relation({151, 751, 28351, 1093, 1093}, q, {}));
  // As a cofactor within lpb, one would be listed as a prime.
  setup.goal.bounds[1] = {100, 62, 128};
  EXPECT_TRUE(is_relation({}, q, to_nine_bases));
  EXPECT_TRUE(is_relation({}, q, {3511, 3511}));
  setup.goal.bounds[1] = {100, 42, 128};
  EXPECT_TRUE(is_relation({}, q, {1287836182261, 2575672364521}));
}

TEST_P(CofactorEngine, ListsRepeatedLargePrimes) {
  const mpz_class p = numbers.prime(32);
  EXPECT_TRUE(is_relation(sieved, q, {p, p}));
  EXPECT_TRUE(is_relation(sieved, q, {p, p, p}));
  EXPECT_TRUE(is_relation(sieved, q, {p, p, numbers.prime(31)}));
  const mpz_class too_large = numbers.prime(33);
  EXPECT_FALSE(is_relation(sieved, q, {too_large, too_large}));
}

TEST_P(CofactorEngine, ExemptsQOnceFromBothBounds) {
  const Primes large_q{numbers.prime(64)};
  EXPECT_TRUE(is_relation(sieved, q, q));
  EXPECT_TRUE(is_relation(sieved, {65537}, {}));
  EXPECT_TRUE(is_relation(sieved, large_q, numbers.primes_making(128, 32)));
  EXPECT_FALSE(is_relation(sieved, large_q, large_q));
  EXPECT_TRUE(is_relation(sieved, {numbers.prime(32), numbers.prime(32)}, q));
  EXPECT_TRUE(is_relation(sieved, {2, 3, 3, 4099, numbers.prime(40)}, q));
}

TEST_P(CofactorEngine, AppliesTheBoundsToTheBit) {
  setup.goal.bounds[1].mfb = 90;
  EXPECT_TRUE(is_relation(sieved, q, {4294967291, 1000033}));
  EXPECT_FALSE(is_relation(sieved, q, {4294967311, 1000033}));
  EXPECT_FALSE(is_relation(sieved, q, {4294967311}));
  EXPECT_TRUE(is_relation(sieved, q, numbers.primes_making(90, 32)));
  EXPECT_FALSE(is_relation(sieved, q, numbers.primes_making(91, 32)));
}

TEST_P(CofactorEngine, LeavesWhatIsTooWideToTheHost) {
  setup.goal.bounds[1] = {3, 24, 800};
  for (const int bits : {384, 385, 512, 513, 800}) {
    Primes cofactor = numbers.primes_making(bits, 24);
    if (cofactor.front() < 5000) cofactor = numbers.primes_making(bits, 22);
    std::erase_if(cofactor, [](const mpz_class& prime) { return prime <= 3; });
    EXPECT_TRUE(is_relation({2, 3}, q, cofactor)) << bits;
    if (bits > 400) {
      EXPECT_EQ(label.tally.stages[kHost].numbers, 2U);
    }
  }
  EXPECT_FALSE(is_relation({2, 3}, q, numbers.primes_making(600, 24) + Primes{numbers.prime(25)}));
}

TEST_P(CofactorEngine, JudgesPairsWithoutAHeaderByLpb) {
  setup.goal.bounds[1].mfb = 40;
  const Primes large = numbers.primes_making(120, 32);
  setup.polynomials.sides = {Polynomial{0, 1}, Polynomial{product_of(large) - 1, 1}};
  EXPECT_EQ(run("1 1\n"), test::relation_line(1, 1, {}, large));

  // With cofactors the siever has taken a q out, which may be larger.
  const Primes with_q{7, 1000003, numbers.prime(40)};
  setup.polynomials.sides[1] = {product_of(with_q) - 1, 1};
  EXPECT_EQ(run("1 1 1 1000003\n1 1\n"), test::relation_line(1, 1, {}, with_q));
  EXPECT_EQ(run("1 1 1 1\n"), "") << "a cofactor that was cut down to 1";
}

TEST_P(CofactorEngine, FindsPrimesBelowLimInACofactorAtFullYield) {
  setup.goal.bounds[1] = {1 << 27, 30, 90};
  const Primes cofactor{2, 3, 67, 71, numbers.prime(22), numbers.prime(22), numbers.prime(12)};
  setup.polynomials.sides = {Polynomial{0, 1}, Polynomial{product_of(cofactor) - 1, 1}};
  EXPECT_EQ(run("1 1 1 " + product_of(cofactor).get_str() + '\n'),
            test::relation_line(1, 1, {}, cofactor));
}

TEST_P(CofactorEngine, KeepsMostOfTheHardestRelationsWhateverLimItIsTold) {
  int found = 0;
  for (const std::uint64_t lim : {0, 1 << 20, 1 << 28}) {
    for (const int prime_bits : {25, 30}) {
      Primes primes;
      for (int i = 0; i < 3; ++i) primes.push_back(numbers.prime(prime_bits));
      setup = {{1, {Polynomial{0, 1}, Polynomial{product_of(primes) - 1, 1}}},
               {{{{0, 1, 0}, {lim, 30, 90}}}, 0.99, 0}};
      for (; setup.goal.seed < 10; ++setup.goal.seed) {
        found += run("1 1 1 " + product_of(primes).get_str() + '\n').empty() ? 0 : 1;
      }
    }
  }
  EXPECT_GE(found, 56);
}

TEST_P(CofactorEngine, PrintsNoPairWithACommonFactorOrAZeroNorm) {
  setup.polynomials.sides = {Polynomial{-7, 1}, Polynomial{1, 0, 1}};
  EXPECT_EQ(run("6 4\n7 1\n7 1 1 1\n-3 2\n0 1\n"), "-3,2:11:d\n0,1:7:\n");
  EXPECT_EQ(label.tally.not_coprime, 1U);
  EXPECT_EQ(label.tally.survivors, 5U);
}

TEST_P(CofactorEngine, StopsAtTheFirstBadLineOrSkipsThemAll) {
  setup.polynomials.sides = {Polynomial{-7, 1}, Polynomial{1, 0, 1}};
  const std::string lines = "-3 2\n\n-3 2 17 5\n-3 2 x\n# q = (13, 5, 0)\n-3 2\n# q = (13)\n0 1\n";
  EXPECT_EQ(run(lines), "-3,2:11:d\n");
  EXPECT_EQ(label.first_error,
            "in:3: the cofactor '5' does not divide the norm on side 1; is this the polynomial "
            "that was sieved with?");
  EXPECT_EQ(label.end.lines, 2U);

  setup.skips_bad = true;
  EXPECT_EQ(run(lines), "-3,2:11:d\n0,1:7:\n");
  EXPECT_EQ(label.tally.bad_lines, 4U);
  EXPECT_EQ(label.tally.survivors, 2U);
}

TEST_P(CofactorEngine, AgreesWithPollardsRhoOnSievedSurvivors) {
  setup = {generate_polynomials(60, 4, 3), {{{{1 << 14, 24, 48}, {1 << 15, 24, 70}}}, 1, 5}};
  std::string survivors;
  cofactor::generate_survivors(setup.polynomials, {.bounds = setup.goal.bounds, .count = 1500},
                               [&](std::string_view lines) { survivors += lines; });
  const std::string expected =
      test::true_relations(setup.polynomials, setup.goal.bounds, survivors);
  EXPECT_GT(test::lines_of(expected).size(), 30U);
  EXPECT_EQ(run(survivors), expected);
}

INSTANTIATE_TEST_SUITE_P(, CofactorEngine, testing::Values(Backend::kCpu, Backend::kCuda),
                         test::backend_name);

TEST(Audit, CatchesAProcessorThatDropsASmoothNumber) {
  const Plan plan(smoothness_goal(20, 1, 0));
  const Tables tables = make_tables(plan, nullptr);
  Batch batch(64);
  batch.add(Pair{}, Cofactors{mpz_class(65537) * 99991, 0});
  Audit(plan, tables).check(batch, {{Fate::kAlive}, {}}, 1);
  EXPECT_THROW(Audit(plan, tables).check(batch, {{Fate::kDropped}, {}}, 1), Fault);
}

}  // namespace
}  // namespace mohs::cofactor
