#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mohs/lattice/basis.hpp"

namespace mohs::lattice {

/// Turns a leaf's path into its lattice vector, exactly. Machine words are used where they cannot
/// overflow, as a count may check billions of vectors.
class Combiner {
 public:
  /// Keeps a reference to `basis`.
  explicit Combiner(const Basis& basis);

  /// The squared norm of the vector at `path`; valid until the next call.
  const mpz_class& combine(std::span<const std::int64_t> path);

  /// The vector of the last call, with its first nonzero entry positive; valid until the next call.
  const Vector& vector();

 private:
  const Basis& basis_;
  std::vector<std::int64_t> words_;  ///< The basis by rows, where word_limit_ is not 0.
  std::int64_t word_limit_ = 0;      ///< Coefficients below this cannot overflow.
  std::vector<std::int64_t> word_sum_;
  bool is_in_words_ = false;
  Vector sum_;
  mpz_class norm_sq_;
};

}  // namespace mohs::lattice
