#include "src/lattice/reduce.hpp"

#include <algorithm>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/lattice/fplll_bridge.hpp"
#include "src/lattice/same_lattice.hpp"

namespace mohs::lattice {
namespace {

Basis checked(const Basis& before, Reduction reduction) {
  if (!is_unimodular_change(before, reduction.transform, reduction.basis)) {
    throw Fault("fplll's reduction changed the lattice");
  }
  return without_zero_rows(std::move(reduction.basis));
}

}  // namespace

Basis without_zero_rows(Basis rows) {
  std::erase_if(rows, [](const Vector& row) {
    return std::ranges::all_of(row, [](const mpz_class& entry) { return entry == 0; });
  });
  return rows;
}

Basis lll_reduced(const Basis& generators) {
  // The work grows with the cube of the rows, so surplus rows join a few at a time.
  constexpr std::size_t kSurplusRows = 32;
  Basis basis;
  for (auto next = generators.begin(); next != generators.end();) {
    const std::size_t rows = next->size() + kSurplusRows;
    while (next != generators.end() && basis.size() < rows) basis.push_back(*next++);
    std::optional<Reduction> reduction = fplll_lll(basis);
    if (!reduction) throw Fault("fplll's LLL failed on this basis");
    basis = checked(basis, std::move(*reduction));
  }
  return basis;
}

std::optional<Basis> bkz_reduced(const Basis& basis, int block_size, int tours) {
  std::optional<Reduction> reduction = fplll_bkz(basis, block_size, tours);
  if (!reduction) return std::nullopt;
  return checked(basis, std::move(*reduction));
}

}  // namespace mohs::lattice
