#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "src/spelt/system.hpp"

namespace mohs::spelt {

/// A system of degree 2 as a matrix over all monomials x_i * x_j, where x_n stands for 1.
struct QuadraticMatrix {
  /// The polynomials are padded to whole warps.
  static constexpr int rows_for(int polynomials) { return (polynomials + 31) / 32 * 32; }

  std::vector<std::uint32_t> monomials;  ///< i + 65536 * j, padded to a multiple of 4.
  /// coefficients[word * rows + polynomial]: a byte for each of four monomials.
  std::vector<std::uint32_t> coefficients;
};

/// Empty if the system has a higher degree, or is so sparse that its terms are quicker one by one.
std::optional<QuadraticMatrix> quadratic_matrix(const System& system);

}  // namespace mohs::spelt
