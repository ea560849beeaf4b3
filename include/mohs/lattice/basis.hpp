#pragma once

#include <gmpxx.h>

#include <string>
#include <vector>

namespace mohs::lattice {

using Vector = std::vector<mpz_class>;

/// Generators of a lattice, one to a row, all of one length. They may be dependent or zero.
using Basis = std::vector<Vector>;

/// Reads a matrix in any of the forms in docs/svp.md, gzipped or not; "-" is standard input.
/// Throws InputError.
Basis read_basis(const std::string& path);

}  // namespace mohs::lattice
