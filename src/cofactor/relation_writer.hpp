#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/cofactor/pipeline/batch.hpp"
#include "src/cofactor/plan/plan.hpp"
#include "src/cofactor/polynomial.hpp"
#include "src/cofactor/tally.hpp"

namespace mohs::cofactor {

/// The host's part in a pair that was not dropped. It computes the norms again with GMP, proves the
/// list of primes, and alone decides what is a relation.
class RelationWriter {
 public:
  /// Both must outlive it.
  RelationWriter(const PolynomialPair& polynomials, const Plan& plan)
      : polynomials_(polynomials), plan_(plan) {}

  /// For a pair that a processor has factored. Appends its line if it is a relation. Throws Fault
  /// if the finds are wrong.
  void write(const Batch& batch, std::size_t index, std::span<const Find> finds, std::string& lines,
             Tally& tally);

  /// For a pair that a processor has left to the host. Returns why its line is bad, if it is.
  std::string factor_and_write(const Batch& batch, std::size_t index, std::string& lines,
                               Tally& tally);

 private:
  using Primes = std::vector<std::uint64_t>;

  std::string compute_norms(const Pair& pair, const Cofactors& cofactors);
  bool factor(const Cofactors& cofactors, std::uint64_t& attempts);
  void finish(const Pair& pair, const Cofactors& cofactors, std::string& lines, Tally& tally);
  bool meets_bounds(const Pair& pair, const Cofactors& cofactors) const;
  const Primes& primes_of_q(std::uint64_t q);

  const PolynomialPair& polynomials_;
  const Plan& plan_;
  std::array<mpz_class, kSides> norms_;  ///< Without q.
  std::array<Primes, kSides> found_;
  std::array<Primes, kSides> primes_;  ///< All those of norms_.
  std::uint64_t last_q_ = 0;
  Primes primes_of_last_q_;
};

}  // namespace mohs::cofactor
