#include "src/lattice/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "mohs/core/errors.hpp"

namespace mohs::lattice {

Tally::Tally(const Basis& basis, const SvpQuery& query, mpz_class radius_sq)
    : combiner_(basis),
      shrinks_(query.shrinks()),
      lists_(query.goal == SvpQuery::Goal::kList),
      radius_sq_(std::move(radius_sq)) {}

bool Tally::note(std::span<const std::int64_t> path) {
  const mpz_class& norm_sq = combiner_.combine(path);
  if (norm_sq > radius_sq_) return false;
  if (norm_sq == 0) throw Fault("the search produced the zero vector");
  shrink(norm_sq);
  if (findings_.best.empty() || norm_sq < best_norm_sq_ ||
      (norm_sq == best_norm_sq_ && combiner_.vector() > best_vector_)) {
    findings_.best.assign(path.begin(), path.end());
    best_vector_ = combiner_.vector();
    best_norm_sq_ = norm_sq;
  }
  return true;
}

void Tally::add(std::span<const std::int64_t> path) {
  if (!note(path)) return;
  ++findings_.count;
  if (lists_) list(path);
}

void Tally::add(const Findings& part) {
  if (part.best.empty() || !note(part.best)) return;
  findings_.count += part.count;
  list(part.listed);
}

void Tally::shrink(const mpz_class& radius_sq) {
  if (!shrinks_ || radius_sq >= radius_sq_) return;
  radius_sq_ = radius_sq;
  findings_ = {};
}

void Tally::forget_count() {
  findings_.count = 0;
  findings_.listed.clear();
}

void Tally::list(std::span<const std::int64_t> paths) {
  const std::size_t most = kMaxListedEntries / std::max<std::size_t>(8, best_vector_.size());
  if (lists_ && findings_.count > most) {
    throw InputError(fmt::format(
        "the list would pass its limit of {} vectors: lower --radius-sq, or use --count", most));
  }
  findings_.listed.insert(findings_.listed.end(), paths.begin(), paths.end());
}

}  // namespace mohs::lattice
