#include "src/cofactor/generate/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <tuple>

#include "src/cofactor/generate/roots.hpp"
#include "src/cofactor/polynomial_text.hpp"
#include "src/core/hash.hpp"
#include "tests/support/input_error.hpp"
#include "tests/support/shared_data.hpp"

namespace mohs::cofactor {
namespace {

constexpr Bounds kLooseBounds = {{{5000, 30, kMaxMfb}, {7000, 30, kMaxMfb}}};

struct Line {
  std::uint64_t q = 0, root = 0;
  int q_side = 0;
  std::int64_t a = 0, b = 0;
  std::array<mpz_class, kSides> cofactors;
};

int bits(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 2); }
bool is_prime(const mpz_class& x) { return mpz_probab_prime_p(x.get_mpz_t(), 20) != 0; }

std::string generate(const PolynomialPair& pair, const SurvivorRequest& request) {
  std::string text;
  generate_survivors(pair, request, [&](std::string_view piece) {
    EXPECT_TRUE(piece.ends_with('\n'));
    text += piece;
  });
  return text;
}

std::vector<Line> parse(const std::string& text) {
  std::vector<Line> lines;
  std::istringstream input(text);
  Line line;
  for (std::string row; std::getline(input, row);) {
    if (std::sscanf(row.c_str(), "# q = (%" SCNu64 ", %" SCNu64 ", %d)", &line.q, &line.root,
                    &line.q_side) != 3) {
      std::istringstream(row) >> line.a >> line.b >> line.cofactors[0] >> line.cofactors[1];
      lines.push_back(line);
    }
  }
  return lines;
}

/// Divides by all the primes up to lim at once, through their product.
void check_side(const PolynomialPair& pair, const Line& line, int side, const SideBounds& bounds,
                const mpz_class& primorial, bool is_printed) {
  mpz_class rest = norm(pair.sides[side], line.a, line.b);
  if (side == line.q_side) {
    ASSERT_EQ(rest % line.q, 0);
    rest /= line.q;
  }
  ASSERT_EQ(line.cofactors[side] != 0, is_printed);
  if (bounds.lim == 0) return;
  ASSERT_NE(rest, 0);
  for (mpz_class common = primorial; (common = gcd(common, rest)) != 1;) rest /= common;
  ASSERT_EQ(line.cofactors[side], is_printed ? rest : 0);
  if (rest == 1) return;
  ASSERT_LE(bits(rest), bounds.mfb);
  ASSERT_FALSE(bits(rest) > bounds.lpb && is_prime(rest));
  mpz_class least = 1;
  for (mpz_class most = 1; most <= rest; most <<= bounds.lpb) least *= bounds.lim;
  ASSERT_GT(rest, least);
}

/// The cofactors are checked on about `samples` lines, from the first to the last.
std::vector<Line> check(const PolynomialPair& pair, const SurvivorRequest& request,
                        std::size_t samples = 1500) {
  std::vector<Line> lines = parse(generate(pair, request));
  EXPECT_EQ(lines.size(), request.count);
  std::array<mpz_class, kSides> primorials;
  for (int side = 0; side < kSides; ++side) {
    mpz_primorial_ui(primorials[side].get_mpz_t(), request.bounds[side].lim);
  }
  const bool is_printed = request.bounds[0].lim != 0 && request.bounds[1].lim != 0;
  std::set<std::tuple<std::uint64_t, std::int64_t, std::int64_t>> seen;
  for (std::size_t k = 0; k < lines.size() && !testing::Test::HasFailure(); ++k) {
    const Line& line = lines[k];
    EXPECT_TRUE(seen.emplace(line.q, line.a, line.b).second);
    EXPECT_GT(line.b, 0);
    EXPECT_EQ(std::gcd(line.a, line.b), 1);
    if (k % (1 + lines.size() / samples) != 0 && k + 1 != lines.size()) continue;
    SCOPED_TRACE(testing::Message() << line.a << " " << line.b << " under " << line.q);
    EXPECT_TRUE(line.q >= request.first_q && is_prime(line.q));
    EXPECT_EQ(line.q_side, request.q_side);
    EXPECT_EQ((line.a - mpz_class(line.root) * line.b) % line.q, 0);
    for (int side = 0; side < kSides; ++side) {
      check_side(pair, line, side, request.bounds[side], primorials[side], is_printed);
    }
  }
  return lines;
}

TEST(RootsModulo, AgreesWithTryingEveryResidue) {
  std::mt19937_64 random(1);
  for (const int p : {2, 3, 5, 7, 11, 13, 257}) {
    for (int trial = 0; trial < 400; ++trial) {
      Polynomial f(2 + trial % kMaxDegree);
      for (mpz_class& coefficient : f) coefficient = static_cast<std::int32_t>(random());
      std::vector<std::uint64_t> expected;
      for (int x = 0; x < p; ++x) {
        if (norm(f, x, 1) % p == 0) expected.push_back(x);
      }
      if (std::ranges::all_of(f, [p](const mpz_class& c) { return c % p == 0; })) expected.clear();
      ASSERT_EQ(roots_modulo(f, p), expected) << p;
    }
  }
}

TEST(RootsModulo, FindsPlantedRootsAtTheLargestModulus) {
  constexpr std::uint64_t kPrime = (std::uint64_t{1} << 62) - 57;
  std::mt19937_64 random(2);
  std::vector<std::uint64_t> roots = {0, kPrime - 1};
  while (roots.size() < kMaxDegree) roots.push_back(random() % kPrime);
  Polynomial f = {-3};
  for (const std::uint64_t root : roots) {
    f.insert(f.begin(), 0);
    for (std::size_t i = 0; i + 1 < f.size(); ++i) f[i] -= root * f[i + 1];
  }
  std::ranges::sort(roots);
  EXPECT_EQ(roots_modulo(f, kPrime), roots);
}

TEST(GeneratePolynomials, WritesACompositeInBaseM) {
  for (const int digits : {kMinGeneratedDigits, 21, 120}) {
    for (int degree = 1; degree <= kMaxDegree; ++degree) {
      const PolynomialPair pair = generate_polynomials(digits, degree, degree);
      EXPECT_EQ(std::ssize(pair.n.get_str()), digits);
      EXPECT_FALSE(is_prime(pair.n));
      ASSERT_EQ(std::ssize(pair.sides[1]), degree + 1);
      mpz_class value = 0;
      for (int i = degree; i >= 0; --i) value = pair.sides[1][i] - value * pair.sides[0][0];
      EXPECT_EQ(value, pair.n);
      EXPECT_EQ(parse_polynomials({"p", format_polynomials(pair)}).pair.sides, pair.sides);
    }
  }
  EXPECT_NE(generate_polynomials(40, 3, 1).n, generate_polynomials(40, 3, 2).n);
}

TEST(GenerateSurvivors, TheDefaultLooksLikeAJobWithTwoAndThreeLargePrimes) {
  const std::vector<Line> lines =
      check(generate_polynomials(kDefaultDigits, kDefaultDegree, 0), {.count = 20'000}, 500);
  const auto share = [&](int side, int least_bits) {
    return std::ranges::count_if(
               lines, [&](const Line& line) { return bits(line.cofactors[side]) >= least_bits; }) /
           static_cast<double>(lines.size());
  };
  EXPECT_GT(share(0, 45), 0.5);
  EXPECT_GT(share(1, 75), 0.6);
}

TEST(GenerateSurvivors, AreTrueForEveryDegreeAndEitherSideOfQ) {
  for (int degree = 1; degree <= kMaxDegree; ++degree) {
    check(generate_polynomials(40, degree, 3),
          {.bounds = kLooseBounds, .count = 4000, .q_side = degree % 2, .seed = 4});
  }
}

TEST(GenerateSurvivors, AreTrueOverManySpecialQ) {
  const std::vector<Line> lines =
      check(generate_polynomials(50, 4, 5),
            {.bounds = {{{9000, 20, 19}, {9000, 22, 42}}}, .count = 1500, .first_q = 8900});
  EXPECT_GT(lines.back().q, lines.front().q);
}

TEST(GenerateSurvivors, AreTrueForSmallAndLargeQ) {
  for (const std::uint64_t q : {std::uint64_t{1}, std::uint64_t{4001}, kMaxFirstQ}) {
    check(generate_polynomials(30, 3, 6), {.bounds = kLooseBounds, .count = 3000, .first_q = q});
  }
}

TEST(GenerateSurvivors, AreTrueForAwkwardPolynomials) {
  // Roots at infinity and at 0, a large skew, a content, a repeated root, and norms of 0.
  const Polynomial smooth_ends = {mpz_class(2310 * 4001) << 70, -1, 0, 30030 * 2053};
  const Polynomial with_content = {-12 * 4001 * 5, 0, 12 * 4001};
  const Polynomial reducible = {9, -6, 1};
  for (const Polynomial& f : {smooth_ends, with_content, reducible}) {
    for (const int q_side : {0, 1}) {
      check({1, {f, smooth_ends}},
            {.bounds = kLooseBounds, .count = 3000, .first_q = 100, .q_side = q_side});
    }
  }
}

TEST(GenerateSurvivors, PrintsZerosIfASideIsNotSieved) {
  const PolynomialPair pair = generate_polynomials(40, 4, 7);
  check(pair, {.bounds = {{{0, 18, 64}, {9000, 22, 42}}}, .count = 1000});
  check(pair, {.bounds = {{{9000, 22, 22}, {0, 18, 64}}}, .count = 1000});
  check(pair, {.bounds = {{{0, 18, 64}, {0, 18, 64}}}, .count = 1000});
}

TEST(GenerateSurvivors, TheArgumentsDecideTheText) {
  const PolynomialPair pair = generate_polynomials(40, 4, 8);
  SurvivorRequest request{.bounds = {{{5000, 24, 24}, {7000, 24, 48}}}, .count = 500, .seed = 9};
  const std::string text = generate(pair, request);
  EXPECT_EQ(hash_of(text), "28eac93f8ac4ffcb097dcfe974ac1ab0");

  request.bare = true;
  std::string bare = text.substr(0, text.find('\n') + 1);
  for (const Line& line : parse(text)) {
    bare += std::to_string(line.a) + " " + std::to_string(line.b) + "\n";
  }
  EXPECT_EQ(generate(pair, request), bare);
  request.count = 77;
  EXPECT_TRUE(bare.starts_with(generate(pair, request)));
  request.seed = 10;
  EXPECT_FALSE(bare.starts_with(generate(pair, request)));
  request.count = 0;
  EXPECT_EQ(generate(pair, request), "");
}

TEST(GenerateSurvivors, RefusesWhatItCannotDo) {
  EXPECT_TRUE(test::refuses([] { generate_polynomials(19, 3, 0); }, "the number of", "20 to 400"));
  EXPECT_TRUE(test::refuses([] { generate_polynomials(50, 9, 0); }, "the degree", "1 to 8"));
  const PolynomialPair pair = generate_polynomials(150, 5, 0);
  const std::pair<SurvivorRequest, const char*> requests[] = {
      {{.bounds = {{{9, 30, 60}, {kMaxGeneratedLim + 1, 30, 60}}}}, "lim1 must be at most 2^28"},
      {{.bounds = {{{1025, 10, 60}, {9, 30, 60}}}}, "2^lpb0"},
      {{.bounds = {{{9, 63, 60}, {9, 30, 60}}}}, "lpb0"},
      {{.bounds = {{{9, 30, 60}, {9, 30, -1}}}}, "mfb1"},
      {{.first_q = kMaxFirstQ + 1}, "2^48"},
      {{.q_side = 2}, "side of q"},
      {{.bounds = {{{0, 10, 10}, {2, 10, 10}}}, .count = 1}, "too tight"}};
  for (const auto& request : requests) {
    EXPECT_TRUE(test::refuses([&] { generate(pair, request.first); }, "", request.second));
  }
}

TEST(GenerateSurvivors, AreTrueForARealPolynomial) {
  const std::string path = test::shared_path("data/nfs/cofactor/c60.poly");
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "no shared data";
  check(read_polynomials(path).pair,
        {.bounds = {{{78682, 18, 17}, {111342, 19, 38}}}, .count = 300, .first_q = 61961});
}

}  // namespace
}  // namespace mohs::cofactor
