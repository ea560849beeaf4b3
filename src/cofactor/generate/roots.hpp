#pragma once

#include <cstdint>
#include <vector>

#include "src/cofactor/polynomial.hpp"

namespace mohs::cofactor {

/// For a prime p < 2^62 and 0 < x < p.
std::uint64_t inverse_modulo(std::uint64_t x, std::uint64_t p);

/// The distinct roots of f modulo a prime p < 2^62, rising; none if p divides every coefficient.
/// It takes about d^2 log p multiplications at degree d.
std::vector<std::uint64_t> roots_modulo(const Polynomial& f, std::uint64_t p);

}  // namespace mohs::cofactor
