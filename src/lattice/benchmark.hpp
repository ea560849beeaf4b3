#pragma once

#include <cstdint>
#include <optional>

#include "mohs/lattice/basis.hpp"

namespace mohs::lattice {

struct Measurement {
  mpz_class radius_sq;
  std::uint64_t nodes = 0;
  double seconds = 0;
};

struct CoreComparison {
  Measurement mohs;
  std::optional<Measurement> fplll;  ///< Empty if the basis is beyond its doubles or its rank.
};

/// A challenge-style basis after BKZ-20.
Basis benchmark_basis(int rank);

/// The square of 1.05 Gaussian heuristics. These two throw InputError if the rows are dependent.
mpz_class benchmark_radius_sq(const Basis& basis);

/// Searches one tree with both, at the largest radius up to `radius_sq` that takes a few seconds.
CoreComparison compare_on_one_core(const Basis& basis, mpz_class radius_sq);

}  // namespace mohs::lattice
