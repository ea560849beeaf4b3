#pragma once

#include <cstdint>
#include <optional>

#include "mohs/lattice/basis.hpp"

// Every call into fplll, whose headers are slow to compile and open namespace std.

namespace mohs::lattice {

struct Reduction {
  Basis basis;
  Basis transform;  ///< basis = transform * the input.
};

/// Dependent rows come back as zero rows. Empty if fplll reports a failure.
std::optional<Reduction> fplll_lll(const Basis& generators);

/// Pruned linearly above block size 20. Empty if fplll reports a failure in every precision.
std::optional<Reduction> fplll_bkz(const Basis& basis, int block_size, int tours);

/// The nodes that fplll's default enumerator visits, on one thread, at a fixed radius.
std::uint64_t fplll_nodes(const Basis& basis, double radius_sq);

}  // namespace mohs::lattice
