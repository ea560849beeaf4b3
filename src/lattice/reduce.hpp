#pragma once

#include <optional>

#include "mohs/lattice/basis.hpp"

// Reduction by fplll. Each result is checked to generate the lattice that went in, and Fault is
// thrown if it does not.

namespace mohs::lattice {

Basis without_zero_rows(Basis rows);

/// An LLL-reduced basis of the lattice that `generators` span; empty if they are all zero.
Basis lll_reduced(const Basis& generators);

/// An LLL-reduced basis after some tours of pruned BKZ; empty if fplll cannot manage them.
std::optional<Basis> bkz_reduced(const Basis& basis, int block_size, int tours);

}  // namespace mohs::lattice
