#include "src/cofactor/generate/roots.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace mohs::cofactor {
namespace {

/// Holds a sum of 2 kMaxDegree products of residues, so that each sum is reduced only once.
__extension__ using Wide = unsigned __int128;

/// A polynomial modulo p, lowest degree first. Coefficients past the degree are 0.
struct Residues {
  std::array<std::uint64_t, kMaxDegree + 1> coefficients{};
  int degree = kMaxDegree;  ///< -1 for the zero polynomial.

  std::uint64_t& operator[](int i) { return coefficients[i]; }
  std::uint64_t operator[](int i) const { return coefficients[i]; }

  void drop_leading_zeros() {
    while (degree >= 0 && coefficients[degree] == 0) --degree;
  }
};

/// Cantor and Zassenhaus's method, for an odd prime.
class RootFinder {
 public:
  explicit RootFinder(std::uint64_t p) : p_(p) {}

  /// At a root r other than -shift, w = (x + shift)^((p - 1) / 2) is 1 or -1, as r + shift is a
  /// square or not. So gcd(f, w - 1) and gcd(f, w + 1) share out those roots, once each, and have
  /// no other factors. The next shift splits them further.
  void find(Residues f, std::uint64_t shift, std::vector<std::uint64_t>& roots) const {
    if (f.degree < 1) return;
    const std::uint64_t scale = inverse_modulo(f[f.degree], p_);
    for (int i = 0; i <= f.degree; ++i) f[i] = Wide{f[i]} * scale % p_;
    if (f.degree == 1) {
      roots.push_back(negate(f[0]));
      return;
    }
    if (evaluate(f, negate(shift)) == 0) roots.push_back(negate(shift));
    const Residues w = half_power(shift, f);
    for (const std::uint64_t sign : {std::uint64_t{1}, p_ - 1}) {
      Residues sum = w;
      sum[0] = (sum[0] + sign) % p_;
      sum.drop_leading_zeros();
      find(gcd(f, sum), shift + 1, roots);
    }
  }

 private:
  std::uint64_t negate(std::uint64_t x) const { return x == 0 ? 0 : p_ - x; }

  std::uint64_t evaluate(const Residues& f, std::uint64_t x) const {
    std::uint64_t value = 0;
    for (int i = f.degree; i >= 0; --i) value = (Wide{value} * x + f[i]) % p_;
    return value;
  }

  /// (x + shift)^((p - 1) / 2) modulo the monic f, perhaps with leading zeros.
  Residues half_power(std::uint64_t shift, const Residues& f) const {
    const int d = f.degree;
    const std::uint64_t exponent = (p_ - 1) / 2;
    Residues w{{shift, 1}, d - 1};
    for (int bit = std::bit_width(exponent) - 2; bit >= 0; --bit) {
      std::array<Wide, 2 * kMaxDegree - 1> square{};
      for (int i = 0; i < d; ++i) {
        for (int j = 0; j < d; ++j) square[i + j] += Wide{w[i]} * w[j];
      }
      for (int top = 2 * d - 2; top >= d; --top) {
        const std::uint64_t multiple = negate(square[top] % p_);
        for (int i = 0; i < d; ++i) square[top - d + i] += Wide{multiple} * f[i];
      }
      for (int i = 0; i < d; ++i) w[i] = square[i] % p_;
      if ((exponent >> bit & 1) == 0) continue;
      const std::uint64_t multiple = negate(w[d - 1]);
      for (int i = d - 1; i >= 0; --i) {
        w[i] = (Wide{w[i]} * shift + Wide{multiple} * f[i] + (i > 0 ? w[i - 1] : 0)) % p_;
      }
    }
    return w;
  }

  /// Up to a constant factor: leading terms are cancelled crosswise, which needs no inverse.
  Residues gcd(Residues f, Residues g) const {
    while (g.degree >= 0) {
      while (f.degree >= g.degree) {
        const int offset = f.degree - g.degree;
        const std::uint64_t multiple = negate(f[f.degree]);
        for (int i = 0; i <= f.degree; ++i) {
          f[i] =
              (Wide{f[i]} * g[g.degree] + Wide{multiple} * (i < offset ? 0 : g[i - offset])) % p_;
        }
        f.drop_leading_zeros();
      }
      std::swap(f, g);
    }
    return f;
  }

  std::uint64_t p_;
};

}  // namespace

std::uint64_t inverse_modulo(std::uint64_t x, std::uint64_t p) {
  std::int64_t factor = 1;
  std::int64_t previous_factor = 0;
  for (std::uint64_t previous = p; x > 1;) {
    const auto quotient = static_cast<std::int64_t>(previous / x);
    previous = std::exchange(x, previous % x);
    previous_factor = std::exchange(factor, previous_factor - quotient * factor);
  }
  return factor < 0 ? factor + p : factor;
}

std::vector<std::uint64_t> roots_modulo(const Polynomial& f, std::uint64_t p) {
  Residues residues;
  for (int i = 0; i < std::ssize(f); ++i) residues[i] = mpz_fdiv_ui(f[i].get_mpz_t(), p);
  residues.drop_leading_zeros();
  std::vector<std::uint64_t> roots;
  if (p > 2) {
    RootFinder(p).find(residues, 0, roots);
    std::ranges::sort(roots);
  } else if (residues.degree >= 0) {
    if (residues[0] == 0) roots.push_back(0);
    if (std::ranges::count(residues.coefficients, 1) % 2 == 0) roots.push_back(1);
  }
  return roots;
}

}  // namespace mohs::cofactor
