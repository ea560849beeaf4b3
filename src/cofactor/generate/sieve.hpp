#pragma once

#include <gmpxx.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/cofactor/generate/lattice.hpp"
#include "src/cofactor/polynomial.hpp"

// A real siever keeps only sums of logarithms, and searches again for the primes of its rare
// survivors. Here survivors are meant to be dense, so every hit is kept, and a norm is only ever
// divided by primes that are known to divide it.

namespace mohs::cofactor {

/// The region has the columns i from -kSieveWidth / 2 up to kSieveWidth / 2, and the rows j from 1
/// up to kSieveHeight, the ends excluded. Only cells with gcd(i, j) = 1 get all their primes.
constexpr int kSieveWidth = 2048;
constexpr int kSieveHeight = 1024;

/// Finds the primes up to lim in the norms of one side. Besides the factor base it holds up to
/// 30 MB of hits.
class SideSieve {
 public:
  /// Computes the factor base. lim is below 2^31.
  SideSieve(const Polynomial& f, std::uint32_t lim);

  /// Costs an inverse and half a gcd for each root of the factor base.
  void start(const QLattice& lattice);

  /// The two functions below then refer to this row of the started lattice.
  void sieve_row(int j);

  /// About the bits that the cell's primes take off its norm, each counted once and q not at all.
  int smooth_bits(int i) const { return logs_[i + kSieveWidth / 2] / kLogScale; }

  /// Divides all powers of the primes up to lim out of the cell's norm, which is not 0.
  void remove_primes(int i, mpz_class& value) const;

 private:
  static constexpr int kLogScale = 4;

  /// p divides the norm where a = root b modulo p, or where it divides b if root = p.
  struct Ideal {
    std::uint32_t p;
    std::uint32_t root;
  };

  struct Hit {
    std::uint32_t p;
    std::uint16_t column;
    std::uint16_t log;
  };

  struct Link {
    std::uint32_t p;
    std::uint32_t next;
  };

  static std::uint16_t scaled_log(std::uint32_t p);
  void add_sparse_hits(Ideal ideal);

  std::uint32_t lim_;
  mpz_class content_;  ///< The part of the gcd of f's coefficients that has only primes up to lim.
  std::vector<Ideal> factor_base_;

  std::uint64_t q_ = 0;
  std::vector<Ideal> dense_;            ///< Those with p < kSieveWidth, in terms of i and j.
  std::size_t max_dense_hits_ = 0;      ///< In one row.
  std::vector<std::vector<Hit>> rows_;  ///< The hits of the larger primes.

  // The primes of each cell of the current row form a list. Indices count from 1, and 0 ends it.
  std::vector<Link> links_;
  std::array<std::uint32_t, kSieveWidth> first_{};
  std::array<std::uint16_t, kSieveWidth> logs_{};
};

}  // namespace mohs::cofactor
