#pragma once

#include <optional>
#include <vector>

#include "mohs/lattice/basis.hpp"

namespace mohs::lattice {

mpz_class dot(const Vector& a, const Vector& b);

/// The natural logarithm of a positive integer of any size.
double log_of(const mpz_class& value);

/// numerator / denominator within three units in the last place; 0 or infinity out of range.
double quotient(const mpz_class& numerator, const mpz_class& denominator);

/// A size-reduced basis with its Gram-Schmidt data, all in exact integers. Every error bound of
/// the search starts from here, so none depends on how well the basis is conditioned.
///
/// Costs n^3/6 products of numbers twice as long as the determinant. So where every |b*| is huge,
/// the data are those of the rows' leading bits: of a lattice in which each vector's length is that
/// of the true one within a factor of 1 + 2^-64, far inside the slack of any search.
class GramSchmidt {
 public:
  /// Empty if the rows are dependent. Size reduction relabels the nodes of the enumeration tree
  /// and leaves its shape alone.
  static std::optional<GramSchmidt> of(const Basis& rows) { return of(rows, true); }

  /// For the basis() of an earlier result, which is left exactly as it is.
  static std::optional<GramSchmidt> of_size_reduced(const Basis& rows) { return of(rows, false); }

  int rank() const { return static_cast<int>(basis_.size()); }
  const Basis& basis() const { return basis_; }

  /// floor(mu(row, column) * 2^bits) for column < row, where |mu| <= 1/2 + 2^-32.
  mpz_class scaled_mu(int row, int column, int bits) const;

  /// |b*_row|^2 / unit.
  double norm_sq_over(int row, const mpz_class& unit) const;

  /// The logarithm of the Gaussian heuristic's squared length.
  double log_gaussian_heuristic_sq() const;

  mpz_class shortest_row_norm_sq() const;

  /// Drops the last rows while |b*|^2 > radius_sq: no vector within the radius uses them.
  void truncate(const mpz_class& radius_sq);

 private:
  static std::optional<GramSchmidt> of(const Basis& rows, bool size_reduces);
  static std::optional<GramSchmidt> of_leading_bits(const Basis& rows, bool size_reduces,
                                                    int shift);
  Vector leading_bits(const Vector& row) const;
  Vector eliminate(const Vector& leading) const;
  bool size_reduce(Vector& row, Vector& lambda) const;
  bool append(Vector row, bool size_reduces);

  Basis basis_;
  int shift_ = 0;                     ///< The bits dropped from each entry.
  Basis leading_;                     ///< What the minors and lambda are of.
  std::vector<mpz_class> minors_{1};  ///< minors_[k]: Gram determinant of the first k rows.
  std::vector<Vector> lambda_;        ///< lambda_[i][j] = mu(i, j) * minors_[j + 1].
};

/// The logarithm of the volume of the unit ball.
double log_unit_ball(int dimension);

}  // namespace mohs::lattice
