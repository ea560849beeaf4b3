#include "src/spelt/circuit.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "src/spelt/kernel_source.hpp"
#include "src/spelt/quadratic_matrix.hpp"
#include "src/spelt/seeded_system.hpp"
#include "tests/spelt/reference.hpp"

namespace mohs::spelt {
namespace {

/// As the kernel does it.
float reduced(float value, int q) {
  constexpr float kMagic = 12582912;
  const auto modulus = static_cast<float>(q);
  return std::fma(std::fma(value, 1 / modulus, kMagic) - kMagic, -modulus, value);
}

int run(const Circuit& circuit, const Polynomial& polynomial, int q, const Symbols& x) {
  int affine = centred(polynomial.constant, q);
  for (std::size_t i = 0; i < x.size(); ++i)
    affine += centred(polynomial.linear[i], q) * centred(x[i], q);
  std::vector<float> results;
  const auto value_of = [&](const Operand& operand) {
    auto value = static_cast<float>(operand.value);
    if (operand.kind == Operand::Kind::kVariable)
      value = static_cast<float>(centred(x[operand.value], q));
    if (operand.kind == Operand::Kind::kAffine) value = static_cast<float>(affine);
    if (operand.kind == Operand::Kind::kResult) value = results.at(operand.value);
    return operand.is_negated ? -value : value;
  };
  for (const auto& [reduces, a, b, c] : circuit.instructions) {
    results.push_back(reduces ? reduced(value_of(a), q)
                              : std::fma(value_of(a), value_of(b), value_of(c)));
    EXPECT_LE(std::abs(results.back()), kCircuitLimit);
  }
  return (static_cast<int>(reduced(value_of(circuit.result), q)) + q) % q;
}

TEST(Circuit, ComputesItsPolynomialWithinTheLimit) {
  std::mt19937_64 random(1);
  for (const Grouping grouping :
       {Grouping::kNone, Grouping::kVariable, Grouping::kCoefficient, Grouping::kBoth}) {
    for (const int q : {2, 3, 31, 127, 251}) {
      for (const int fill : {0, q - 1, q / 2}) {
        const System system =
            test::random_system(q, 1 + random() % 12, 1, 8, random() % 40, fill, random);
        for (const Polynomial& polynomial : system.polynomials) {
          const Circuit circuit = compile(polynomial, q, grouping);
          for (const Symbols& x : test::trying_states(system, 10, random)) {
            ASSERT_EQ(run(circuit, polynomial, q, x), test::plain_value(polynomial, q, x)) << q;
          }
        }
      }
    }
  }
}

TEST(Circuit, ReductionIsExactAndCentredUpToTheLimit) {
  for (int q = 2; q < 256; ++q) {
    if (!is_field_size(q)) continue;
    for (int value = static_cast<int>(kCircuitLimit); value > kCircuitLimit - 2000; --value) {
      const auto remainder = static_cast<int>(reduced(static_cast<float>(value), q));
      ASSERT_TRUE(std::abs(remainder) <= q / 2 && (value - remainder) % q == 0)
          << value << " mod " << q;
      ASSERT_EQ(reduced(static_cast<float>(-value), q), -remainder);
    }
  }
}

TEST(Circuit, GroupingByBothSavesMost) {
  const System system = seeded_system(kDefaultCipher, 0);
  const auto cost = [&](Grouping grouping) {
    int sum = 0;
    for (int i = 0; i < 8; ++i) sum += compile(system.polynomials[i], 31, grouping).cost();
    return sum;
  };
  EXPECT_LE(cost(Grouping::kNone), 8 * 144);
  EXPECT_LT(std::max(cost(Grouping::kVariable), cost(Grouping::kCoefficient)),
            cost(Grouping::kNone));
  EXPECT_LT(cost(Grouping::kBoth),
            std::min(cost(Grouping::kVariable), cost(Grouping::kCoefficient)));
}

TEST(QuadraticMatrix, TimesItsMonomialsIsTheSystem) {
  std::mt19937_64 random(2);
  const System system = test::random_system(31, 9, 30, 2, 60, 0, random);
  const QuadraticMatrix matrix = quadratic_matrix(system).value();
  for (Symbols x : test::trying_states(system, 10, random)) {
    for (int row = 0; row < system.n + system.r; ++row) {
      const auto value = [&](std::size_t index) { return index < x.size() ? x[index] : 1; };
      int sum = 0;
      for (std::size_t k = 0; k < matrix.monomials.size(); ++k) {
        const int coefficient = matrix.coefficients[k / 4 * 64 + row] >> (k % 4 * 8) & 0xff;
        sum += coefficient * value(matrix.monomials[k] & 0xffff) * value(matrix.monomials[k] >> 16);
      }
      ASSERT_EQ(sum % 31, test::plain_value(system.polynomials[row], 31, x));
    }
  }
  EXPECT_FALSE(quadratic_matrix(test::random_system(31, 9, 30, 3, 60, 0, random)));
  EXPECT_FALSE(quadratic_matrix(test::random_system(31, 300, 1, 2, 1, 0, random)));
}

TEST(KernelSource, FitsTheGpuOrDeclines) {
  const System system = seeded_system("SPELT(31,2,96,4,(2))", 0);
  for (const std::size_t limit : {48 << 10, 99 << 10, 227 << 10}) {
    const KernelSource source = kernel_source(system, {}, limit).value();
    EXPECT_LE(source.shared_bytes, limit);
    EXPECT_TRUE(source.threads > 0 && source.threads % 32 == 0);
  }
  EXPECT_FALSE(kernel_source(seeded_system("QUAD(31,64,64)", 0), {}, 227 << 10));
  EXPECT_FALSE(kernel_source(seeded_system("SPELT(31,2,300,4,(2))", 0), {}, 227 << 10));
}

}  // namespace
}  // namespace mohs::spelt
