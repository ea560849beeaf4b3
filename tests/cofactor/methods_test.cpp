#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "src/cofactor/lanes/kernel_choice.hpp"
#include "src/cofactor/lanes/radix52.hpp"
#include "src/cofactor/lanes/vector_ring.hpp"
#include "src/cofactor/methods/compile.hpp"
#include "src/cofactor/methods/curves.hpp"
#include "src/cofactor/pipeline/size_class.hpp"
#include "src/cofactor/plan/levels.hpp"
#include "tests/cofactor/conversions.hpp"
#include "tests/support/factoring.hpp"

namespace mohs::cofactor {
namespace {

using test::Numbers;

struct Result {
  mpz_class divisor;
  bool has_found_all;

  bool operator==(const Result&) const = default;
};

struct Trial {
  explicit Trial(const Effort& effort) : attempt{compile(effort, code), strong_curves()[0]} {}

  /// In the last lane, beside other numbers.
  Result on(const LaneKernel& kernel, const mpz_class& n) const {
    Lane lanes[kMostLanes] = {};
    for (Lane& lane : lanes) lane.modulus[0] = 4099;
    Lane& lane = lanes[kernel.lanes - 1];
    mpz_export(lane.modulus, nullptr, -1, sizeof(std::uint64_t), 0, 0, n.get_mpz_t());
    kernel.attempt(attempt, code.data(), std::max(13, test::bits_of(n)), lanes);
    mpz_class witness;
    mpz_import(witness.get_mpz_t(), Lane::kWords, -1, sizeof(std::uint64_t), 0, 0, lane.witness);
    return {gcd(witness, n), lane.has_found_all};
  }

  std::vector<std::uint32_t> code;
  Attempt attempt;
};

/// A curve modulo a small prime, in Weierstrass form and affine coordinates.
class SmallCurve {
 public:
  SmallCurve(const Curve& curve, std::int64_t p) : p_(p) {
    const std::int64_t x = over(curve.x_numerator % p, curve.x_denominator % p);
    const std::int64_t y = over(curve.y_numerator % p, curve.y_denominator % p);
    const std::int64_t d = over(y * y - x * x - 1, x * x % p * y % p * y);
    const std::int64_t b = over(4, -1 - d);
    const std::int64_t u = over(1 + y, 1 - y);
    a2_ = over(2 * (d - 1), -1 - d) * b % p;
    a4_ = b * b % p;
    x_ = b * u % p;
    y_ = a4_ * over(u, x) % p;
    is_bad_ = is_bad_ || d == 0;
  }

  bool is_bad() const { return is_bad_; }

  std::int64_t group_order() const {
    std::vector<int> roots(p_);
    for (std::int64_t y = 0; y < p_; ++y) ++roots[y * y % p_];
    std::int64_t points = 1;
    for (std::int64_t x = 0; x < p_; ++x) points += roots[((x + a2_) * x + a4_) % p_ * x % p_];
    return points;
  }

  std::int64_t point_order() {
    std::int64_t order = group_order();
    for (const mpz_class& prime : test::factor_by_rho(order)) {
      if (vanishes(order / prime.get_si())) order /= prime.get_si();
    }
    return order;
  }

 private:
  using Point = std::optional<std::pair<std::int64_t, std::int64_t>>;

  std::int64_t reduced(std::int64_t value) const { return (value % p_ + p_) % p_; }

  std::int64_t over(std::int64_t top, std::int64_t bottom) {
    mpz_class inverse = reduced(bottom);
    is_bad_ |= mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), mpz_class(p_).get_mpz_t()) == 0;
    return reduced(top) * inverse.get_si() % p_;
  }

  Point sum(const Point& first, const Point& second) {
    if (!first || !second) return first ? first : second;
    const auto [x1, y1] = *first;
    const auto [x2, y2] = *second;
    if (x1 == x2 && reduced(y1 + y2) == 0) return std::nullopt;
    const std::int64_t slope =
        x1 == x2 ? over((3 * x1 + 2 * a2_) * x1 + a4_, 2 * y1) : over(y2 - y1, x2 - x1);
    const std::int64_t x = reduced(slope * slope - a2_ - x1 - x2);
    return std::pair(x, reduced(slope * (x1 - x) - y1));
  }

  bool vanishes(std::int64_t multiplier) {
    Point total;
    for (Point power = std::pair(x_, y_); multiplier > 0; multiplier /= 2) {
      if (multiplier % 2 == 1) total = sum(total, power);
      power = sum(power, power);
    }
    return !total;
  }

  std::int64_t p_;
  bool is_bad_ = false;
  std::int64_t a2_, a4_, x_, y_;
};

/// Whether a method must find a prime at which its element has this order, must not, or may. Stage
/// 2 passes some multiples beyond its bound, and those that it does not pair.
std::optional<bool> must_find(std::int64_t order, const Effort& effort) {
  for (const int prime : stage_one_primes(effort.b1)) order /= order % prime == 0 ? prime : 1;
  const test::Primes left = test::factor_by_rho(order);
  if (left.empty() || (left.size() == 1 && order > effort.b1 && order <= effort.b2)) return true;
  if (left.back() > effort.b2 + 1000) return false;
  return std::nullopt;
}

TEST(Curves, HaveTheirTorsionAndDiffer) {
  Numbers numbers(1);
  const std::vector<Curve> curves = choose_curves(2000, 7);
  std::set<std::pair<std::uint64_t, std::uint64_t>> different;
  for (const Curve& curve : curves) different.emplace(curve.x_numerator, curve.x_denominator);
  EXPECT_EQ(different.size(), curves.size());
  for (std::size_t i = 0; i < 100; ++i) {
    for (int trial = 0; trial < 10; ++trial) {
      const SmallCurve curve(curves[i], numbers.prime(12).get_si());
      if (curve.is_bad()) continue;
      ASSERT_EQ(curve.group_order() % (i < strong_curves().size() ? 16 : 8), 0) << "curve " << i;
    }
  }
}

TEST(Ecm, FindsAPrimeJustIfThePointsOrderIsSmooth) {
  Numbers numbers(2);
  const std::vector<Curve> curves = choose_curves(64, 0);
  std::map<bool, int> decided;
  // The last has more than one block of giant steps.
  for (const Effort& effort : {Effort{Method::kEcm, 9, 140}, Effort{Method::kEcm, 28, 790},
                               Effort{Method::kEcm, 60, 3000}, Effort{Method::kEcm, 16, 15000}}) {
    Trial trial(effort);
    for (int i = 0; i < 200; ++i) {
      const mpz_class p = numbers.prime(effort.b2 > 3000 ? 19 : 17);
      trial.attempt.curve = curves[i % curves.size()];
      SmallCurve curve(trial.attempt.curve, p.get_si());
      if (curve.is_bad()) continue;
      const std::optional<bool> expected = must_find(curve.point_order(), effort);
      if (!expected) continue;
      ASSERT_EQ(trial.on(kScalarKernel, p).has_found_all, *expected) << p << ", curve " << i;
      ++decided[*expected];
    }
  }
  EXPECT_GT(decided[true], 300);
  EXPECT_GT(decided[false], 30);
}

TEST(PMinusOne, FindsAPrimeJustIfTheOrderOfTwoIsSmooth) {
  Numbers numbers(3);
  const Effort effort{Method::kPMinusOne, 500, 20000};
  const Trial trial(effort);
  std::map<bool, int> decided;
  for (int i = 0; i < 1000; ++i) {
    const mpz_class p = numbers.prime(27);
    mpz_class order = p - 1;
    for (const mpz_class& prime : test::factor_by_rho(order)) {
      mpz_class power = order / prime;
      mpz_powm(power.get_mpz_t(), mpz_class(2).get_mpz_t(), power.get_mpz_t(), p.get_mpz_t());
      if (power == 1) order /= prime;
    }
    const std::optional<bool> expected = must_find(order.get_si(), effort);
    if (!expected) continue;
    ASSERT_EQ(trial.on(kScalarKernel, p).has_found_all, *expected) << p;
    ++decided[*expected];
  }
  EXPECT_GT(std::min(decided[true], decided[false]), 200);
}

TEST(Chains, MultiplyByAllOfStageOneWithFewAdditions) {
  for (const Level& level : levels()) {
    if (level.effort.method != Method::kEcm) continue;
    const Trial trial(level.effort);
    mpz_class block = 1;
    mpz_class total = 1;
    int additions = 0;
    for (int i = 0; i < trial.attempt.recipe.stage_one_length; ++i) {
      const std::uint32_t step = trial.code[i];
      block =
          (block << (step & kDoublingsMask)) + ((step & kAdds) != 0) - ((step & kSubtracts) != 0);
      additions += (step & (kAdds | kSubtracts)) != 0 ? 1 : 0;
      if ((step & kEndsBlock) != 0) total *= std::exchange(block, 1);
    }
    mpz_class expected = 1;
    for (int k = 2; k <= level.effort.b1; ++k) expected = lcm(expected, k);
    EXPECT_EQ(total, 2 * expected);
    // One long non-adjacent form needs one for every 3 bits.
    EXPECT_LE(additions, 1 + test::bits_of(total) / 5) << "B1 = " << level.effort.b1;
  }
}

/// Lets any processor run the IFMA kernel's arithmetic, in one lane.
struct PlainMultiplier {
  using Vector = std::uint64_t;
  static constexpr Vector kMask = (Vector{1} << 52) - 1;

  static Vector add_low(Vector sum, Vector a, Vector b) { return sum + (a * b & kMask); }
  static Vector add_high(Vector sum, Vector a, Vector b) {
    return sum + static_cast<Vector>(Uint128{a & kMask} * (b & kMask) >> 52);
  }
};

/// The rings of the GPU's kernels for the sizes that are common, and for the largest.
Result in_gpu_ring(const Trial& trial, const mpz_class& n) {
  const int size_class = size_class_of(test::bits_of(n));
  return with_size<0, 6>(size_class, [&](auto capped) {
    using Ring = RingOf<capped == 6 ? kSizeClasses - 1 : capped>;
    const Ring ring(Ring::Element::of(test::wide_of(n)));
    const Witness<Ring> witness = run_attempt(ring, trial.attempt, trial.code.data());
    return Result{gcd(test::value_of(witness.last_nonzero), n), ring.is_zero(witness.latest)};
  });
}

TEST(Rings, AllFindTheSameFactorsAtTheEdgesOfTheirSizes) {
  constexpr LaneKernel kPlainIfma = vector_kernel<Radix52<PlainMultiplier>, 4>("plain");
  std::vector<const LaneKernel*> kernels = usable_kernels();
  kernels.push_back(&kPlainIfma);
  Numbers numbers(4);
  int splits = 0;
  for (const Effort& effort :
       {Effort{Method::kEcm, 28, 790}, Effort{Method::kPMinusOne, 100, 1200}}) {
    const Trial trial(effort);
    for (int bits = 30; bits <= kMostBits; ++bits) {
      // The closer to 2^bits, the less room there is for unreduced sums.
      const mpz_class small = numbers.prime(14) * numbers.prime(15);
      const mpz_class n = small * (((test::power_of_two(bits) - 1) / small - 1) | 1);
      const Result expected = trial.on(kScalarKernel, n);
      splits += expected.divisor != 1 && expected.divisor != n ? 1 : 0;
      ASSERT_EQ(in_gpu_ring(trial, n), expected) << n;
      for (const LaneKernel* kernel : kernels) {
        if (bits > kernel->most_bits) continue;
        ASSERT_EQ(trial.on(*kernel, n), expected) << kernel->name << ", " << n;
      }
    }
  }
  EXPECT_GT(splits, 500);
}

TEST(Levels, StateTheRatesThatTheMethodsHave) {
  constexpr int kTrials = 600;
  for (const Level& level : levels()) {
    if (level.products > 10000) continue;
    // Where the rate is nearest to a third, it is the most sensitive to a change in the method.
    const auto size =
        std::ranges::min_element(level.found[0], {},
                                 [](int found) { return std::abs(found - kRateUnit / 3); }) -
        level.found[0].begin();
    Trial trial(level.effort);
    mpz_class p = test::power_of_two(kLeastMeasuredBits + 2 * static_cast<int>(size)) * 19 / 20;
    double surplus = 0;
    for (int i = 0; i < kTrials; ++i) {
      mpz_nextprime(p.get_mpz_t(), p.get_mpz_t());
      trial.attempt.curve = strong_curves()[i % strong_curves().size()];
      surplus += (trial.on(kScalarKernel, p).has_found_all ? 1.0 : 0.0) -
                 1.0 * level.found[p.get_ui() % 4 / 2][size] / kRateUnit;
    }
    EXPECT_NEAR(surplus / kTrials, 0, 0.08) << "B1 = " << level.effort.b1;
  }
}

}  // namespace
}  // namespace mohs::cofactor
