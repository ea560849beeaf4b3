#pragma once

#include <gmpxx.h>
#include <openssl/evp.h>

#include <algorithm>
#include <random>
#include <string>

#include "src/spelt/system.hpp"

// docs/spelt.md, written out plainly, on OpenSSL's SHAKE256.

namespace mohs::test {

using spelt::Polynomial;
using spelt::Symbols;
using spelt::System;

inline Symbols shake256(const std::string& input, std::size_t size) {
  Symbols output(size);
  EVP_MD_CTX* context = EVP_MD_CTX_new();
  EVP_DigestInit_ex(context, EVP_shake256(), nullptr);
  EVP_DigestUpdate(context, input.data(), input.size());
  EVP_DigestFinalXOF(context, output.data(), size);
  EVP_MD_CTX_free(context);
  return output;
}

inline int plain_value(const Polynomial& polynomial, int q, const Symbols& x) {
  int sum = polynomial.constant;
  for (std::size_t i = 0; i < x.size(); ++i) sum = (sum + polynomial.linear[i] * x[i]) % q;
  polynomial.for_each_term([&](int product, auto variables) {
    for (const int variable : variables) product = product * x[variable] % q;
    sum = (sum + product) % q;
  });
  return sum;
}

/// Appends P(x) to `outputs`, and moves x to Q(x).
inline void plain_step(const System& system, Symbols& x, Symbols& outputs) {
  Symbols next;
  for (const Polynomial& polynomial : system.polynomials) {
    (next.size() < x.size() ? next : outputs).push_back(plain_value(polynomial, system.q, x));
  }
  x = next;
}

inline std::string plain_segment(const System& system, const std::string& key,
                                 const std::string& iv, std::uint64_t index) {
  std::string seed = "mohs spelt key";
  seed += {static_cast<char>(key.size()), static_cast<char>(iv.size())};
  seed += key + std::string(32 - key.size(), '\0') + iv + std::string(16 - iv.size(), '\0');
  for (int i = 0; i < 8; ++i) seed += static_cast<char>(index >> (8 * i));
  Symbols x;
  for (const int byte : shake256(seed, 4096)) {
    if (byte < 256 - 256 % system.q && std::ssize(x) < system.n) x.push_back(byte % system.q);
  }

  int group = 0;
  mpz_class range = 1;
  for (; range < (mpz_class(1) << (system.q == 2 ? 32 : 34)); range *= system.q) ++group;
  std::string bytes;
  Symbols symbols;
  for (std::size_t used = 0; bytes.size() < 4096; used += group) {
    while (symbols.size() < used + group) plain_step(system, x, symbols);
    mpz_class value;
    for (int i = 0; i < group; ++i) value = value * system.q + symbols[used + i];
    if ((value >> 32) >= (range >> 32)) continue;
    for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value.get_ui() >> (8 * i));
  }
  return bytes;
}

/// Terms have degrees up to `degree`, and may hold powers. A `fill` above 0 is every coefficient.
inline System random_system(int q, int n, int r, int degree, int terms, int fill,
                            std::mt19937_64& random) {
  const auto coefficient = [&](int least) {
    return static_cast<std::uint8_t>(fill > 0 ? fill : least + random() % (q - least));
  };
  System system{q, n, r, std::vector<Polynomial>(n + r)};
  for (Polynomial& polynomial : system.polynomials) {
    polynomial.constant = coefficient(0);
    for (int i = 0; i < n; ++i) polynomial.linear.push_back(coefficient(0));
    for (int term = 0; term < terms; ++term) {
      std::vector<std::uint16_t> variables(2 + random() % (degree - 1));
      for (std::uint16_t& variable : variables) variable = random() % n;
      std::ranges::sort(variables);
      polynomial.add_term(coefficient(1), variables);
    }
  }
  return system;
}

/// States that make every product as large as it can be, in plain or in centred form; then random
/// ones.
inline std::vector<Symbols> trying_states(const System& system, int count,
                                          std::mt19937_64& random) {
  const int q = system.q;
  std::vector<Symbols> states;
  for (const int fill : {q - 1, q / 2, (q + 1) / 2, 0}) states.emplace_back(system.n, fill);
  while (std::ssize(states) < count) {
    for (std::uint8_t& symbol : states.emplace_back(system.n)) symbol = random() % q;
  }
  return states;
}

}  // namespace mohs::test
