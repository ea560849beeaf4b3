#include "src/lattice/gram_schmidt.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace mohs::lattice {
namespace {

void subtract_multiple(Vector& target, const mpz_class& factor, const Vector& source) {
  for (std::size_t i = 0; i < source.size(); ++i) {
    mpz_submul(target[i].get_mpz_t(), factor.get_mpz_t(), source[i].get_mpz_t());
  }
}

}  // namespace

mpz_class dot(const Vector& a, const Vector& b) {
  mpz_class sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    mpz_addmul(sum.get_mpz_t(), a[i].get_mpz_t(), b[i].get_mpz_t());
  }
  return sum;
}

double log_of(const mpz_class& value) {
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, value.get_mpz_t());
  return std::log(mantissa) + static_cast<double>(exponent) * std::numbers::ln2;
}

double quotient(const mpz_class& numerator, const mpz_class& denominator) {
  long above = 0;
  long below = 0;
  const double ratio = mpz_get_d_2exp(&above, numerator.get_mpz_t()) /
                       mpz_get_d_2exp(&below, denominator.get_mpz_t());
  return std::scalbln(ratio, above - below);
}

double log_unit_ball(int dimension) {
  int sign = 0;  // std::lgamma would race on a global for this.
  return 0.5 * dimension * std::log(std::numbers::pi) - lgamma_r(0.5 * dimension + 1, &sign);
}

std::optional<GramSchmidt> GramSchmidt::of(Basis rows) {
  GramSchmidt result;
  for (Vector& row : rows) {
    if (!result.append(std::move(row))) return std::nullopt;
  }
  return result;
}

bool GramSchmidt::append(Vector row) {
  // Fraction-free elimination on the Gram matrix: every division is exact.
  const int n = rank();
  Vector lambda(n + 1);
  for (int j = 0; j <= n; ++j) {
    const Vector& other = j < n ? lambda_[j] : lambda;
    mpz_class& entry = lambda[j];
    entry = dot(row, j < n ? basis_[j] : row);
    for (int k = 0; k < j; ++k) {
      entry *= minors_[k + 1];
      mpz_submul(entry.get_mpz_t(), lambda[k].get_mpz_t(), other[k].get_mpz_t());
      mpz_divexact(entry.get_mpz_t(), entry.get_mpz_t(), minors_[k].get_mpz_t());
    }
  }
  if (lambda[n] == 0) return false;
  minors_.push_back(lambda[n]);
  lambda.pop_back();

  for (int j = n - 1; j >= 0; --j) {
    const mpz_class& minor = minors_[j + 1];
    mpz_class nearest = lambda[j] + minor / 2;
    mpz_fdiv_q(nearest.get_mpz_t(), nearest.get_mpz_t(), minor.get_mpz_t());
    if (nearest == 0) continue;
    subtract_multiple(row, nearest, basis_[j]);
    subtract_multiple(lambda, nearest, lambda_[j]);
    lambda[j] -= nearest * minor;
  }
  basis_.push_back(std::move(row));
  lambda_.push_back(std::move(lambda));
  return true;
}

mpz_class GramSchmidt::scaled_mu(int row, int column, int bits) const {
  mpz_class scaled = lambda_[row][column] << bits;
  mpz_fdiv_q(scaled.get_mpz_t(), scaled.get_mpz_t(), minors_[column + 1].get_mpz_t());
  return scaled;
}

double GramSchmidt::norm_sq_over(int row, const mpz_class& unit) const {
  return quotient(minors_[row + 1], minors_[row] * unit);
}

double GramSchmidt::log_gaussian_heuristic_sq() const {
  return (log_of(minors_.back()) - 2 * log_unit_ball(rank())) / rank();
}

mpz_class GramSchmidt::shortest_row_norm_sq() const {
  mpz_class shortest = minors_[1];
  for (const Vector& row : basis_) shortest = std::min(shortest, dot(row, row));
  return shortest;
}

void GramSchmidt::truncate(const mpz_class& radius_sq) {
  while (rank() > 0 && minors_[rank()] > radius_sq * minors_[rank() - 1]) {
    basis_.pop_back();
    lambda_.pop_back();
    minors_.pop_back();
  }
}

}  // namespace mohs::lattice
