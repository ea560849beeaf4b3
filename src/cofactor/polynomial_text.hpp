#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "src/cofactor/polynomial.hpp"
#include "src/core/text_input.hpp"

// The polynomial files of CADO-NFS, GGNFS and msieve, told apart by their keys.

namespace mohs::cofactor {

/// Room for the factor base that msieve appends to its polynomials.
constexpr std::size_t kMaxPolynomialFileBytes = std::size_t{512} << 20;

struct PolynomialFile {
  /// Each side is divided by the gcd of its coefficients, and the resultant is 0 modulo n.
  PolynomialPair pair;
  /// Those of lim0, lim1, lpb0, lpb1, mfb0 and mfb1 that a GGNFS job file states. Their ranges are
  /// not checked, since the user may override them.
  std::map<std::string, std::uint64_t> bounds;
};

/// Both throw an InputError that names the file, the line and the cause.
PolynomialFile read_polynomials(const std::string& path);
PolynomialFile parse_polynomials(const TextFile& file);

/// In the form of CADO-NFS.
std::string format_polynomials(const PolynomialPair& pair);

}  // namespace mohs::cofactor
