#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mohs/lattice/basis.hpp"
#include "src/core/text_input.hpp"

namespace mohs::lattice {

inline constexpr std::size_t kMaxRows = 4096;
inline constexpr std::size_t kMaxColumns = 4096;
inline constexpr std::int64_t kMaxEntryDigits = 100'000;
inline constexpr std::size_t kMaxTextBytes = std::size_t{256} << 20;

/// The zeros that all of a file's exponents may add, so that a small file stays a small matrix.
inline constexpr std::int64_t kMaxImpliedZeros = 10'000'000;

/// Reads a matrix in any of the forms in docs/svp.md. The result is rectangular, with at least one
/// row and one column. Throws InputError, naming the line, rather than guess.
Basis parse_basis(const TextFile& file);

/// The value of a decimal number such as 12, -3.0 or 4.43e6, taken as exact. Nothing if the text is
/// anything else, is not an integer, or has more than kMaxEntryDigits digits.
std::optional<mpz_class> parse_exact_integer(std::string_view text);

Basis transposed(const Basis& basis);

/// As in "[1 -2 0]", with no newline.
std::string format_vector(const Vector& vector);

/// fplll's form, one row to a line, ending in a newline.
std::string format_basis(const Basis& basis);

}  // namespace mohs::lattice
