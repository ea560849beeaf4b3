#include "src/lattice/same_lattice.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "src/core/int128.hpp"

namespace mohs::lattice {
namespace {

using Row = std::vector<std::uint64_t>;

/// Not of a special form, so that no power of two is a small number modulo it.
constexpr std::uint64_t kPrime = 1914735906173845037;

std::uint64_t multiply(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>(Uint128{a} * b % kPrime);
}

std::uint64_t inverse(std::uint64_t value) {
  mpz_class result(value);
  mpz_invert(result.get_mpz_t(), result.get_mpz_t(), mpz_class(kPrime).get_mpz_t());
  return result.get_ui();
}

void add_multiple(Row& target, std::uint64_t factor, const Row& source) {
  if (factor == 0) return;
  for (std::size_t i = 0; i < target.size(); ++i) {
    target[i] = (target[i] + multiply(factor, source[i])) % kPrime;
  }
}

std::vector<Row> residues(const Basis& matrix) {
  std::vector<Row> rows;
  for (const Vector& vector : matrix) {
    Row& row = rows.emplace_back();
    for (const mpz_class& entry : vector) row.push_back(mpz_fdiv_ui(entry.get_mpz_t(), kPrime));
  }
  return rows;
}

/// Up to sign.
std::uint64_t determinant(std::vector<Row> rows) {
  std::uint64_t product = 1;
  for (std::size_t column = 0; column < rows.size(); ++column) {
    const auto pivot = std::find_if(rows.begin() + static_cast<std::ptrdiff_t>(column), rows.end(),
                                    [&](const Row& row) { return row[column] != 0; });
    if (pivot == rows.end()) return 0;
    std::swap(*pivot, rows[column]);
    product = multiply(product, rows[column][column]);
    const std::uint64_t scale = kPrime - inverse(rows[column][column]);
    for (std::size_t row = column + 1; row < rows.size(); ++row) {
      add_multiple(rows[row], multiply(scale, rows[row][column]), rows[column]);
    }
  }
  return product;
}

}  // namespace

bool is_unimodular_change(const Basis& before, const Basis& transform, const Basis& after) {
  const std::vector<Row> sources = residues(before);
  const std::vector<Row> factors = residues(transform);
  std::vector<Row> product;
  for (const Row& row : factors) {
    Row& sum = product.emplace_back(sources.front().size());
    for (std::size_t k = 0; k < sources.size(); ++k) add_multiple(sum, row[k], sources[k]);
  }
  const std::uint64_t volume = determinant(factors);
  return product == residues(after) && (volume == 1 || volume == kPrime - 1);
}

}  // namespace mohs::lattice
