#include "src/cofactor/polynomial.hpp"

namespace mohs::cofactor {

mpz_class norm(const Polynomial& f, std::int64_t a, std::uint64_t b) {
  mpz_class value = f.back();
  mpz_class power_of_b = 1;
  for (auto coefficient = f.rbegin() + 1; coefficient != f.rend(); ++coefficient) {
    value *= a;
    power_of_b *= b;
    mpz_addmul(value.get_mpz_t(), coefficient->get_mpz_t(), power_of_b.get_mpz_t());
  }
  value = abs(value);
  return value;
}

}  // namespace mohs::cofactor
