#pragma once

#include <cstdint>
#include <span>

#include "src/lattice/combiner.hpp"
#include "src/lattice/svp_query.hpp"
#include "src/lattice/tree.hpp"

namespace mohs::lattice {

/// A list may hold this many numbers: vectors times columns, counting at least 8 columns.
constexpr std::size_t kMaxListedEntries = std::size_t{1} << 26;

/// What a part of the tree holds. Parts add up to the same whole in any order.
struct Findings {
  /// The shortest vector, and of equally short ones the lexicographically greatest; empty if none.
  Path best;
  /// The vectors that qualify: those within a fixed radius, or else those as short as `best`.
  std::uint64_t count = 0;
  /// Their paths end to end, if a list is wanted.
  Path listed;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(best, count, listed);
  }
};

/// Gathers findings, deciding everything in exact integers.
class Tally {
 public:
  /// Keeps a reference to `basis`. Nothing longer than `radius_sq` is taken.
  Tally(const Basis& basis, const SvpQuery& query, mpz_class radius_sq);

  /// Counts a leaf if it qualifies. Throws InputError when a list passes its limit.
  void add(std::span<const std::int64_t> path);

  /// Adds the findings of a part of the tree that has not been counted yet.
  void add(const Findings& part);

  /// Learns of a vector without counting it. Returns whether it qualifies.
  bool note(std::span<const std::int64_t> path);

  /// Learns that a vector of this squared norm exists elsewhere.
  void shrink(const mpz_class& radius_sq);

  /// Keeps only the best vector, for a search that starts over.
  void forget_count();

  const Findings& findings() const { return findings_; }
  const mpz_class& radius_sq() const { return radius_sq_; }
  /// These two need a best vector.
  const Vector& best_vector() const { return best_vector_; }
  const mpz_class& best_norm_sq() const { return best_norm_sq_; }

 private:
  void list(std::span<const std::int64_t> paths);

  Combiner combiner_;
  bool shrinks_;
  bool lists_;
  mpz_class radius_sq_;
  Findings findings_;
  Vector best_vector_;
  mpz_class best_norm_sq_;
};

}  // namespace mohs::lattice
