#pragma once

#include "mohs/lattice/basis.hpp"

namespace mohs::lattice {

/// Whether `after` = `transform` * `before` and the determinant of `transform` is 1 or -1, which
/// proves that both generate one lattice. It is tested modulo a 61-bit prime, so an accident passes
/// with a chance of about 2^-60. Costs rows^2 * (rows + columns) word products.
bool is_unimodular_change(const Basis& before, const Basis& transform, const Basis& after);

}  // namespace mohs::lattice
