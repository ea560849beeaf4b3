#pragma once

#include <optional>
#include <string>

#include "src/cli/options.hpp"
#include "src/lattice/basis_text.hpp"

namespace mohs::cli {

/// A whole number of any size, not negative.
inline std::optional<mpz_class> big_integer(const Options& options, const std::string& name) {
  const std::optional<std::string> text = options.text(name);
  if (!text) return std::nullopt;
  std::optional<mpz_class> value = lattice::parse_exact_integer(*text);
  if (!value || *value < 0) options.reject(name, "a whole number, 0 or more");
  return value;
}

}  // namespace mohs::cli
