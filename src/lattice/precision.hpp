#pragma once

#include <string_view>

namespace mohs::lattice {

/// The arithmetic that steers a search. Each is rigorous on every basis; a narrow one is faster
/// for each node, but widens the radius more and leaves large coefficients to the widest.
enum class Precision {
  kSingle,  ///< 16-bit mu, 8-bit coefficients, float lengths: GPU and SIMD.
  kDouble,  ///< 32-bit mu, 16-bit coefficients, double lengths: GPU.
  kWide,    ///< 62-bit mu, 52-bit coefficients, 128-bit centres: plain CPU code.
};

constexpr std::string_view name_of(Precision precision) {
  if (precision == Precision::kWide) return "wide";
  return precision == Precision::kSingle ? "single" : "double";
}

}  // namespace mohs::lattice
