#include "src/lattice/gram_schmidt.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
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

std::optional<GramSchmidt> GramSchmidt::of(const Basis& rows, bool size_reduces) {
  // Dropping bits moves a vector by at most |x| * sqrt(rows * columns), and size reduction keeps
  // |x| below its length * rows * 1.51^rows / min |b*|: hence this least length for every b*.
  const int needed_bits = static_cast<int>(3 * rows.size() / 5) + 96;
  int row_bits = std::numeric_limits<int>::max();
  for (const Vector& row : rows) {
    row_bits =
        std::min(row_bits, static_cast<int>(mpz_sizeinbase(dot(row, row).get_mpz_t(), 2) / 2));
  }
  // In a reduced basis the b* fall by less than a bit in every four rows.
  const int shift = row_bits - needed_bits - static_cast<int>(rows.size() / 4) - 32;
  if (!rows.empty() && shift > needed_bits) {
    std::optional<GramSchmidt> result = of_leading_bits(rows, size_reduces, shift);
    bool is_faithful = result.has_value();
    for (int row = 0; is_faithful && row < result->rank(); ++row) {
      is_faithful = result->minors_[row + 1] >= result->minors_[row] << (2 * needed_bits);
    }
    if (is_faithful) return result;
  }
  return of_leading_bits(rows, size_reduces, 0);
}

std::optional<GramSchmidt> GramSchmidt::of_leading_bits(const Basis& rows, bool size_reduces,
                                                        int shift) {
  GramSchmidt result;
  result.shift_ = shift;
  for (const Vector& row : rows) {
    if (!result.append(row, size_reduces)) return std::nullopt;
  }
  return result;
}

Vector GramSchmidt::leading_bits(const Vector& row) const {
  Vector leading = row;
  for (mpz_class& entry : leading) entry >>= shift_;
  return leading;
}

/// The next row's lambda, and after them the next minor.
Vector GramSchmidt::eliminate(const Vector& leading) const {
  // Fraction-free elimination on the Gram matrix: every division is exact.
  const int n = rank();
  Vector lambda(n + 1);
  for (int j = 0; j <= n; ++j) {
    const Vector& other = j < n ? lambda_[j] : lambda;
    mpz_class& entry = lambda[j];
    entry = dot(leading, j < n ? leading_[j] : leading);
    for (int k = 0; k < j; ++k) {
      entry *= minors_[k + 1];
      mpz_submul(entry.get_mpz_t(), lambda[k].get_mpz_t(), other[k].get_mpz_t());
      mpz_divexact(entry.get_mpz_t(), entry.get_mpz_t(), minors_[k].get_mpz_t());
    }
  }
  return lambda;
}

/// Returns whether it changed the row.
bool GramSchmidt::size_reduce(Vector& row, Vector& lambda) const {
  bool has_changed = false;
  for (int j = rank() - 1; j >= 0; --j) {
    const mpz_class& minor = minors_[j + 1];
    // The bias sends 1/2 to -1/2, which fixed point can hold, even if dropped bits have moved it.
    mpz_class nearest = lambda[j] + minor / 2 + (minor >> 32);
    mpz_fdiv_q(nearest.get_mpz_t(), nearest.get_mpz_t(), minor.get_mpz_t());
    if (nearest == 0) continue;
    subtract_multiple(row, nearest, basis_[j]);
    subtract_multiple(lambda, nearest, lambda_[j]);
    lambda[j] -= nearest * minor;
    has_changed = true;
  }
  return has_changed;
}

/// False if the row is dependent, or its leading bits do not settle.
bool GramSchmidt::append(Vector row, bool size_reduces) {
  constexpr int kAttempts = 4;
  Vector lambda = eliminate(leading_bits(row));
  for (int attempt = 1; size_reduces && size_reduce(row, lambda) && shift_ > 0; ++attempt) {
    if (attempt == kAttempts) return false;
    lambda = eliminate(leading_bits(row));
  }
  if (lambda.back() == 0) return false;
  minors_.push_back(lambda.back());
  lambda.pop_back();
  leading_.push_back(leading_bits(row));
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
  return quotient(minors_[row + 1] << (2 * shift_), minors_[row] * unit);
}

double GramSchmidt::log_gaussian_heuristic_sq() const {
  return (log_of(minors_.back()) - 2 * log_unit_ball(rank())) / rank() +
         2 * shift_ * std::numbers::ln2;
}

mpz_class GramSchmidt::shortest_row_norm_sq() const {
  mpz_class shortest = dot(basis_[0], basis_[0]);
  for (const Vector& row : basis_) shortest = std::min(shortest, dot(row, row));
  return shortest;
}

void GramSchmidt::truncate(const mpz_class& radius_sq) {
  const mpz_class safe = shift_ == 0 ? radius_sq : mpz_class(radius_sq + (radius_sq >> 60) + 1);
  while (rank() > 0 && (minors_[rank()] << (2 * shift_)) > safe * minors_[rank() - 1]) {
    leading_.pop_back();
    basis_.pop_back();
    lambda_.pop_back();
    minors_.pop_back();
  }
}

}  // namespace mohs::lattice
