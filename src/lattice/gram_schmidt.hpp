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
/// Costs n^3/6 products of numbers twice as long as the determinant.
class GramSchmidt {
 public:
  /// Empty if the rows are dependent. Size reduction relabels the nodes of the enumeration tree
  /// and leaves its shape alone.
  static std::optional<GramSchmidt> of(Basis rows);

  int rank() const { return static_cast<int>(basis_.size()); }
  const Basis& basis() const { return basis_; }

  /// floor(mu(row, column) * 2^bits) for column < row, where -1/2 <= mu < 1/2.
  mpz_class scaled_mu(int row, int column, int bits) const;

  /// |b*_row|^2 / unit.
  double norm_sq_over(int row, const mpz_class& unit) const;

  /// The logarithm of the Gaussian heuristic's squared length.
  double log_gaussian_heuristic_sq() const;

  mpz_class shortest_row_norm_sq() const;

  /// Drops the last rows while |b*|^2 > radius_sq: no vector within the radius uses them.
  void truncate(const mpz_class& radius_sq);

 private:
  bool append(Vector row);

  Basis basis_;
  std::vector<mpz_class> minors_{1};  ///< minors_[k]: Gram determinant of the first k rows.
  std::vector<Vector> lambda_;        ///< lambda_[i][j] = mu(i, j) * minors_[j + 1].
};

/// The logarithm of the volume of the unit ball.
double log_unit_ball(int dimension);

}  // namespace mohs::lattice
