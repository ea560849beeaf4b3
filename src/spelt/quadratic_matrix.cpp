#include "src/spelt/quadratic_matrix.hpp"

namespace mohs::spelt {

std::optional<QuadraticMatrix> quadratic_matrix(const System& system) {
  // An entry of the matrix costs about this share of an interpreted multiplication.
  constexpr double kEntryCost = 0.03;
  const int n = system.n;
  QuadraticMatrix matrix;
  for (std::uint32_t j = 0; j <= static_cast<std::uint32_t>(n); ++j) {
    for (std::uint32_t i = 0; i <= j; ++i) matrix.monomials.push_back(i | j << 16);
  }
  matrix.monomials.resize((matrix.monomials.size() + 3) / 4 * 4);
  const std::size_t rows = QuadraticMatrix::rows_for(n + system.r);
  const std::size_t entries = matrix.monomials.size() * rows;
  if (kEntryCost * static_cast<double>(entries) > system.multiplications()) return std::nullopt;

  matrix.coefficients.resize(entries / 4);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(matrix.coefficients.data());
  bool is_quadratic = true;
  for (std::size_t row = 0; row < system.polynomials.size() && is_quadratic; ++row) {
    const auto add = [&](int coefficient, std::size_t i, std::size_t j) {
      const std::size_t monomial = j * (j + 1) / 2 + i;
      std::uint8_t& entry = bytes[4 * (monomial / 4 * rows + row) + monomial % 4];
      entry = (entry + coefficient) % system.q;
    };
    const Polynomial& polynomial = system.polynomials[row];
    add(polynomial.constant, n, n);
    for (int i = 0; i < n; ++i) add(polynomial.linear[i], i, n);
    polynomial.for_each_term([&](int coefficient, auto variables) {
      is_quadratic = is_quadratic && variables.size() == 2;
      add(coefficient, variables[0], variables[1]);
    });
  }
  if (!is_quadratic) return std::nullopt;
  return matrix;
}

}  // namespace mohs::spelt
