#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mohs::spelt {

/// On n, on r, and on the degree of a term.
constexpr int kMaxVariables = 512;
/// On the numbers in all of a system's `terms`. QUAD(2, 256, 256) has half as many.
constexpr std::size_t kMaxSystemSize = std::size_t{1} << 26;

/// Field elements from 0 to q - 1.
using Symbols = std::vector<std::uint8_t>;

/// Coefficients are nonzero where a term is listed, and below q.
struct Polynomial {
  std::uint8_t constant = 0;
  Symbols linear;
  /// The terms of degree 2 and more, end to end: degree, coefficient, then the variables in rising
  /// order, a power being a repeat. Dense systems have millions, and GPUs read this form as it is.
  std::vector<std::uint16_t> terms;

  void add_term(int coefficient, std::span<const std::uint16_t> variables) {
    terms.push_back(static_cast<std::uint16_t>(variables.size()));
    terms.push_back(static_cast<std::uint16_t>(coefficient));
    terms.insert(terms.end(), variables.begin(), variables.end());
  }

  /// Calls visit(coefficient, variables).
  template <class Visit>
  void for_each_term(Visit visit) const {
    for (std::size_t at = 0; at < terms.size(); at += 2 + terms[at]) {
      visit(int{terms[at + 1]}, std::span(terms).subspan(at + 2, terms[at]));
    }
  }

  bool operator==(const Polynomial&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(constant, linear, terms);
  }
};

/// From the state x, a step outputs P(x) and moves to Q(x).
struct System {
  int q = 0;
  int n = 0;
  int r = 0;
  std::vector<Polynomial> polynomials;  ///< Q's n, then P's r.

  /// Of the terms of degree 2 and more, taken one by one.
  double term_multiplications() const {
    double count = 0;
    for (const Polynomial& polynomial : polynomials) {
      polynomial.for_each_term([&](int, auto variables) { count += variables.size(); });
    }
    return count;
  }

  double multiplications() const { return term_multiplications() + 1.0 * n * (n + r); }

  bool operator==(const System&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(q, n, r, polynomials);
  }
};

constexpr bool is_field_size(std::int64_t q) {
  if (q < 2 || q > 255) return false;
  for (int divisor = 2; divisor < q; ++divisor) {
    if (q % divisor == 0) return false;
  }
  return true;
}

/// The representative of least magnitude; 1 for 1 over F_2.
constexpr int centred(int symbol, int q) { return symbol > q / 2 ? symbol - q : symbol; }

}  // namespace mohs::spelt
