#include "src/cofactor/host_factoring.hpp"

#include <algorithm>

#include "src/cofactor/methods/attempt.hpp"
#include "src/cofactor/word_primes.hpp"
#include "src/core/bits_of.hpp"

namespace mohs::cofactor {
namespace {

/// Sums are not reduced, and products lie between -n and n.
class GmpRing {
 public:
  using Element = mpz_class;

  explicit GmpRing(const mpz_class& modulus) : modulus_(modulus) {}

  static Element one() { return 1; }
  static Element add(const Element& a, const Element& b) { return a + b; }
  static Element subtract(const Element& a, const Element& b) { return a - b; }
  static Element unless_zero(const Element& a, const Element& b) { return a != 0 ? a : b; }
  Element scaled(std::uint64_t value) const { return value % modulus_; }
  Element multiply(const Element& a, const Element& b) const { return a * b % modulus_; }
  Element square(const Element& a) const { return multiply(a, a); }

 private:
  const mpz_class& modulus_;
};

mpz_class least_root(mpz_class n) {
  mpz_class root;
  for (unsigned exponent = 2; mpz_perfect_power_p(n.get_mpz_t()) != 0; ++exponent) {
    while (mpz_root(root.get_mpz_t(), n.get_mpz_t(), exponent) != 0) n = root;
  }
  return n;
}

class Search {
 public:
  Search(const Plan& plan, int most_bits, std::vector<std::uint64_t>& primes,
         std::uint64_t& attempts)
      : plan_(plan), most_bits_(most_bits), primes_(primes), attempts_(attempts) {}

  /// The same rules as in pipeline/steps.hpp, but what is put off there is done at once. n > 1.
  bool factor(const mpz_class& power, int phase, unsigned tried) {
    const mpz_class n = least_root(power);
    if (mpz_probab_prime_p(n.get_mpz_t(), 1) != 0) {
      primes_.push_back(n.get_ui());
      return bits_of(n) <= most_bits_;
    }
    const unsigned limit = plan_.phases[phase].limits.by_bits[std::min(bits_of(n), kMostBits)];
    if (limit == Limits::kPutOff) return factor(n, kFinishing, 0);
    while (tried < limit) {
      ++attempts_;
      const auto witness =
          run_attempt(GmpRing(n), plan_.phases[phase].attempts[tried++], plan_.code.data());
      const mpz_class divisor = gcd(witness.last_nonzero, n);
      const bool puts_off = phase != kFinishing;
      if (puts_off && witness.latest == 0) return factor(n, kFinishing, 0);
      if (divisor != 1) {
        return factor(n / divisor, phase, tried) &&
               factor(divisor, kFinishing, puts_off ? 0 : tried);
      }
    }
    return false;
  }

 private:
  const Plan& plan_;
  int most_bits_;
  std::vector<std::uint64_t>& primes_;
  std::uint64_t& attempts_;
};

}  // namespace

bool factor_on_host(const Plan& plan, int phase, const mpz_class& n, int most_bits,
                    std::vector<std::uint64_t>& primes, std::uint64_t& attempts) {
  mpz_class rest = n;
  std::vector<std::uint64_t> small;
  remove_small_primes(rest, small);
  return rest == 1 || Search(plan, most_bits, primes, attempts).factor(rest, phase, 0);
}

}  // namespace mohs::cofactor
