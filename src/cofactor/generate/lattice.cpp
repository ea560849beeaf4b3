#include "src/cofactor/generate/lattice.hpp"

#include <algorithm>
#include <utility>

namespace mohs::cofactor {
namespace {

constexpr int kMaxSkewBits = 40;

/// Twice the bits of the largest term of a norm at a = 2^(skew / 2), b = 2^(-skew / 2).
int largest_term(const Polynomial& f, int skew) {
  const int degree = std::ssize(f) - 1;
  int largest = 0;
  for (int i = 0; i <= degree; ++i) {
    const int bits = mpz_sizeinbase(f[i].get_mpz_t(), 2);
    if (f[i] != 0) largest = std::max(largest, 2 * bits + skew * (2 * i - degree));
  }
  return largest;
}

}  // namespace

int skew_bits(const PolynomialPair& pair) {
  const auto size = [&](int skew) {
    return largest_term(pair.sides[0], skew) + largest_term(pair.sides[1], skew);
  };
  // A maximum of linear functions is convex, so the first minimum is the least.
  int skew = 0;
  while (skew < kMaxSkewBits && size(skew + 1) < size(skew)) ++skew;
  return skew;
}

QLattice reduced_lattice(std::uint64_t q, std::uint64_t root, int skew) {
  struct Point {
    mpz_class a, b;
  };
  const auto dot = [skew](const Point& u, const Point& v) -> mpz_class {
    return u.a * v.a + (u.b * v.b << 2 * skew);
  };
  Point u{q, 0};
  Point v{root, 1};
  while (true) {
    const mpz_class length = dot(u, u);
    const mpz_class twice_dot = 2 * dot(u, v);
    const mpz_class nearest = (twice_dot + sgn(twice_dot) * length) / (2 * length);
    v.a -= nearest * u.a;
    v.b -= nearest * u.b;
    if (dot(v, v) >= length) break;
    std::swap(u, v);
  }
  return {q, root, u.a.get_si(), u.b.get_si(), v.a.get_si(), v.b.get_si()};
}

}  // namespace mohs::cofactor
