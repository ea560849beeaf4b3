#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string_view>

#include "src/cofactor/polynomial.hpp"
#include "src/core/text_input.hpp"

// The values of a polynomial file's keys. Each `value` is a view into `file.text`, without its
// comment, and each parser throws an InputError that names the value's line.

namespace mohs::cofactor {

/// For n and for every coefficient.
constexpr int kMaxCoefficientBits = 4096;

/// Without blanks at either end. The no-break space of text copied from a web page is a blank.
std::string_view trim_blanks(std::string_view text);

/// Signed, in decimal or after 0x in hexadecimal.
mpz_class parse_integer(const TextFile& file, std::string_view value);

/// A whole number such as 30 or 134e6, as the GGNFS sievers read it.
std::uint64_t parse_bound(const TextFile& file, std::string_view value);

/// A comma list of coefficients, lowest degree first, or an expression in x. The result has no
/// leading zeros and a degree of at most kMaxDegree, but it may be constant, or empty for 0.
Polynomial parse_list_or_expression(const TextFile& file, std::string_view value);

}  // namespace mohs::cofactor
