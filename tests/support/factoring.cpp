#include "tests/support/factoring.hpp"

#include <algorithm>
#include <sstream>

namespace mohs::test {
namespace {

bool is_prime(const mpz_class& n) { return mpz_probab_prime_p(n.get_mpz_t(), 25) != 0; }

/// For an odd composite.
mpz_class some_divisor(const mpz_class& n) {
  for (int shift = 1;; ++shift) {
    // A gcd only now and then, unless that has found all primes at once.
    const int steps_for_gcd = shift == 1 ? 64 : 1;
    mpz_class fast = 2;
    mpz_class slow = 2;
    mpz_class product = 1;
    mpz_class divisor = 1;
    for (std::uint64_t step = 1; divisor == 1; ++step) {
      fast = (fast * fast + shift) % n;
      product = product * (fast - slow) % n;
      if ((step & (step - 1)) == 0) slow = fast;
      if (step % steps_for_gcd == 0) divisor = gcd(product, n);
    }
    if (divisor != n) return divisor;
  }
}

mpz_class norm_by_powers(const cofactor::Polynomial& f, const mpz_class& a, const mpz_class& b) {
  mpz_class sum;
  for (std::size_t i = 0; i < f.size(); ++i) {
    mpz_class term = f[i];
    for (std::size_t j = 0; j + 1 < f.size(); ++j) term *= j < i ? a : b;
    sum += term;
  }
  return abs(sum);
}

}  // namespace

mpz_class Numbers::odd(int bits) {
  const mpz_class top = mpz_class(1) << (bits - 1);
  return (top + below(top)) | 1;
}

mpz_class Numbers::prime(int bits) {
  mpz_class candidate = odd(bits);
  while (!is_prime(candidate)) candidate = odd(bits);
  return candidate;
}

Primes Numbers::primes_making(int bits, int prime_bits) {
  while (true) {
    Primes primes;
    while (bits - bits_of(product_of(primes)) >= prime_bits) {
      primes.push_back(prime(between(prime_bits - 3, prime_bits)));
    }
    primes.push_back(prime(std::max(2, bits - bits_of(product_of(primes)) + between(0, 1))));
    std::ranges::sort(primes);
    if (bits_of(product_of(primes)) == bits) return primes;
  }
}

int bits_of(const mpz_class& n) { return static_cast<int>(mpz_sizeinbase(n.get_mpz_t(), 2)); }

mpz_class product_of(const Primes& primes) {
  mpz_class product = 1;
  for (const mpz_class& prime : primes) product *= prime;
  return product;
}

Primes factor_by_rho(mpz_class n) {
  Primes primes;
  for (int small = 2; small < 100; ++small) {
    for (; n % small == 0; n /= small) primes.emplace_back(small);
  }
  for (Primes parts{n}; !parts.empty();) {
    const mpz_class part = parts.back();
    parts.pop_back();
    if (is_prime(part)) {
      primes.push_back(part);
    } else if (part != 1) {
      parts.push_back(some_divisor(part));
      parts.emplace_back(part / parts.back());
    }
  }
  std::ranges::sort(primes);
  return primes;
}

std::string relation_line(std::int64_t a, std::uint64_t b, Primes side0, Primes side1) {
  std::string line = std::to_string(a) + ',' + std::to_string(b);
  for (Primes* primes : {&side0, &side1}) {
    std::ranges::sort(*primes);
    line += ':';
    for (std::size_t i = 0; i < primes->size(); ++i) {
      line += (i > 0 ? "," : "") + (*primes)[i].get_str(16);
    }
  }
  return line + '\n';
}

std::string true_relations(const cofactor::PolynomialPair& polynomials,
                           const cofactor::Bounds& bounds, const std::string& survivors) {
  std::string relations;
  for (const std::string& line : lines_of(survivors)) {
    mpz_class a;
    mpz_class b;
    mpz_class cofactors[2];
    if (!(std::istringstream(line) >> a >> b >> cofactors[0] >> cofactors[1])) continue;
    const auto is_smooth = [&](int side) {
      return cofactors[side] == 1 ||
             (bits_of(cofactors[side]) <= bounds[side].mfb &&
              bits_of(factor_by_rho(cofactors[side]).back()) <= bounds[side].lpb);
    };
    if (!is_smooth(0) || !is_smooth(1)) continue;
    relations += relation_line(a.get_si(), b.get_ui(),
                               factor_by_rho(norm_by_powers(polynomials.sides[0], a, b)),
                               factor_by_rho(norm_by_powers(polynomials.sides[1], a, b)));
  }
  return relations;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace mohs::test
