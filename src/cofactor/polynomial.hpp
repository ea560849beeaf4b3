#pragma once

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <vector>

#include "src/cofactor/bounds.hpp"

namespace mohs::cofactor {

/// Lowest degree first. The degree is 1 to kMaxDegree, and the last coefficient is not zero.
using Polynomial = std::vector<mpz_class>;

struct PolynomialPair {
  mpz_class n;
  std::array<Polynomial, kSides> sides;
};

/// The absolute value of the sum of f_i a^i b^(d - i).
mpz_class norm(const Polynomial& f, std::int64_t a, std::uint64_t b);

}  // namespace mohs::cofactor
