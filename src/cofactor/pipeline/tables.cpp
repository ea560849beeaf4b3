#include "src/cofactor/pipeline/tables.hpp"

#include <algorithm>
#include <primesieve.hpp>

namespace mohs::cofactor {
namespace {

void enter(const Polynomial& polynomial, Tables::Side& side) {
  side.degree = static_cast<int>(polynomial.size()) - 1;
  for (int i = 0; i <= side.degree; ++i) {
    const mpz_srcptr coefficient = polynomial[i].get_mpz_t();
    side.coefficient_bits[i] = polynomial[i] == 0 ? 0 : mpz_sizeinbase(coefficient, 2);
    mpz_class cut;
    mpz_fdiv_r_2exp(cut.get_mpz_t(), coefficient, 32UL * kWideLimbs);
    mpz_export(side.coefficients[i], nullptr, -1, sizeof(std::uint32_t), 0, 0, cut.get_mpz_t());
  }
}

}  // namespace

Tables make_tables(const Plan& plan, const PolynomialPair* polynomials) {
  Tables tables{};
  tables.has_polynomials = polynomials != nullptr;
  for (int side = 0; side < kSides; ++side) {
    tables.sides[side].lpb = plan.bounds[side].lpb;
    tables.sides[side].mfb = plan.bounds[side].mfb;
    if (polynomials != nullptr) enter(polynomials->sides[side], tables.sides[side]);
  }
  for (int phase = 0; phase < kPhases; ++phase) tables.limits[phase] = plan.phases[phase].limits;
  primesieve::iterator primes;
  for (TrialPair& pair : tables.trial_pairs) {
    pair.product = 1;
    for (auto& member : pair.members) {
      const std::uint32_t prime = std::max<std::uint64_t>(primes.next_prime(), 3);
      member = {prime, inverse_of(prime), UINT32_MAX / prime};
      pair.product *= prime;
    }
    pair.inverse = inverse_of(pair.product);
  }
  return tables;
}

}  // namespace mohs::cofactor
