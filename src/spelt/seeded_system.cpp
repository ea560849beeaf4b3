#include "src/spelt/seeded_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>

#include "mohs/core/errors.hpp"
#include "src/core/text_input.hpp"
#include "src/spelt/shake.hpp"

namespace mohs::spelt {
namespace {

struct Cipher {
  bool is_quad = false;
  int q = 0;
  int n = 0;
  int r = 0;
  std::vector<int> term_counts;  ///< From degree 2 up.

  std::string name() const {
    if (is_quad) return fmt::format("QUAD({},{},{})", q, n, r);
    return fmt::format("SPELT({},{},{},{},({}))", q, term_counts.size() + 1, n, r,
                       fmt::join(term_counts, ","));
  }
};

[[noreturn]] void reject(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("the cipher {} {}", quote_excerpt(text), cause));
}

Cipher parse_cipher(std::string_view text) {
  constexpr std::size_t kLongestName = 1000;
  std::string name;
  for (const unsigned char c : text) {
    if (std::isspace(c) == 0) name += static_cast<char>(std::toupper(c));
  }
  const std::regex form(
      R"(QUAD\((\d{1,9},){2}\d{1,9}\)|SPELT\((\d{1,9},){4}\(\d{1,9}(,\d{1,9})*,?\)\))");
  if (name.size() > kLongestName || !std::regex_match(name, form)) {
    reject(text, fmt::format("is not of the form {} or QUAD(2,160,160)", kDefaultCipher));
  }
  std::vector<int> numbers;
  const std::regex digits(R"(\d+)");
  for (std::sregex_iterator match(name.begin(), name.end(), digits), end; match != end; ++match) {
    numbers.push_back(std::stoi(match->str()));
  }
  if (name.front() == 'Q') return {true, numbers[0], numbers[1], numbers[2], {}};
  if (std::ssize(numbers) - 3 != numbers[1]) {
    reject(text, "needs one count of terms for each degree from 2 to d");
  }
  return {false, numbers[0], numbers[2], numbers[3], {numbers.begin() + 4, numbers.end()}};
}

void check_limits(const Cipher& cipher, std::string_view text) {
  if (!is_field_size(cipher.q)) reject(text, "needs a prime q below 256");
  if (std::min(cipher.n, cipher.r) < 1 || std::max(cipher.n, cipher.r) > kMaxVariables) {
    reject(text, fmt::format("needs n and r from 1 to {}", kMaxVariables));
  }
  double size = cipher.is_quad ? 2.0 * cipher.n * (cipher.n + 1) * (cipher.q - 1) / cipher.q : 0;
  double monomials = cipher.n;
  for (int degree = 2; degree < std::ssize(cipher.term_counts) + 2; ++degree) {
    monomials = monomials * std::max(0, cipher.n - degree + 1) / degree;
    const int count = cipher.term_counts[degree - 2];
    if (count > monomials) {
      reject(text, fmt::format("asks for more terms of degree {} than there are", degree));
    }
    size += (degree + 2.0) * count;
  }
  if (size * (cipher.n + cipher.r) > kMaxSystemSize) reject(text, "has too many terms");
}

void add_sparse_terms(const Cipher& cipher, Shake256& shake, Polynomial& polynomial) {
  for (std::size_t degree = 2; degree < cipher.term_counts.size() + 2; ++degree) {
    std::set<std::set<std::uint16_t>> monomials;
    while (std::ssize(monomials) < cipher.term_counts[degree - 2]) {
      std::set<std::uint16_t> variables;
      while (variables.size() < degree) variables.insert(shake.below(cipher.n));
      if (!monomials.insert(variables).second) continue;
      polynomial.add_term(1 + shake.below(cipher.q - 1),
                          std::vector<std::uint16_t>(variables.begin(), variables.end()));
    }
  }
}

void add_dense_terms(const Cipher& cipher, Shake256& shake, Polynomial& polynomial) {
  std::uint16_t pair[2];
  for (pair[0] = 0; pair[0] < cipher.n; ++pair[0]) {
    // Over F_2 a square is a linear term.
    for (pair[1] = pair[0] + (cipher.q == 2 ? 1 : 0); pair[1] < cipher.n; ++pair[1]) {
      if (const int coefficient = shake.below(cipher.q)) polynomial.add_term(coefficient, pair);
    }
  }
}

}  // namespace

System seeded_system(std::string_view cipher_name, std::uint64_t seed) {
  const Cipher cipher = parse_cipher(cipher_name);
  check_limits(cipher, cipher_name);
  Shake256 shake;
  for (const char c : fmt::format("mohs spelt system {} {}", cipher.name(), seed)) shake.absorb(c);

  System system{cipher.q, cipher.n, cipher.r, std::vector<Polynomial>(cipher.n + cipher.r)};
  for (Polynomial& polynomial : system.polynomials) {
    polynomial.constant = shake.below(cipher.q);
    for (int i = 0; i < cipher.n; ++i) polynomial.linear.push_back(shake.below(cipher.q));
    cipher.is_quad ? add_dense_terms(cipher, shake, polynomial)
                   : add_sparse_terms(cipher, shake, polynomial);
  }
  return system;
}

}  // namespace mohs::spelt
