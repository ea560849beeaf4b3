#include "src/cofactor/pipeline/tables.hpp"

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
  primes.next_prime();
  for (TrialPrime& trial : tables.trial_primes) {
    trial.prime = primes.next_prime();
    trial.inverse = inverse_of(trial.prime);
  }
  return tables;
}

}  // namespace mohs::cofactor
