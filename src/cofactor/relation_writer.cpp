#include "src/cofactor/relation_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "mohs/core/errors.hpp"
#include "src/cofactor/host_factoring.hpp"
#include "src/cofactor/word_primes.hpp"
#include "src/core/bits_of.hpp"
#include "src/core/text_input.hpp"

namespace mohs::cofactor {
namespace {

constexpr int kWordBits = 64;

bool is_within(const mpz_class& cofactor, int mfb) {
  return cofactor <= 1 || bits_of(cofactor) <= mfb;
}

template <class Integer>
void append(std::string& text, Integer value, int base) {
  char digits[24];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value, base).ptr);
}

}  // namespace

void RelationWriter::write(const Batch& batch, std::size_t index, std::span<const Find> finds,
                           std::string& lines, Tally& tally) {
  const Pair& pair = batch.pairs()[index];
  const Cofactors cofactors = batch.cofactors(index);
  if (const std::string error = compute_norms(pair, cofactors); !error.empty()) {
    throw Fault("a factorization failed its check: " + error);
  }
  for (Primes& found : found_) found.clear();
  for (const Find& find : finds) found_[find.owner % kSides].push_back(find.prime);
  finish(pair, cofactors, lines, tally);
}

std::string RelationWriter::factor_and_write(const Batch& batch, std::size_t index,
                                             std::string& lines, Tally& tally) {
  const Pair& pair = batch.pairs()[index];
  const Cofactors cofactors = batch.cofactors(index);
  std::string error = compute_norms(pair, cofactors);
  if (error.empty() && factor(cofactors, tally.stages[kHost].attempts)) {
    finish(pair, cofactors, lines, tally);
  }
  return error;
}

std::string RelationWriter::compute_norms(const Pair& pair, const Cofactors& cofactors) {
  constexpr std::string_view kLikelyCause = "is this the polynomial that was sieved with?";
  for (int side = 0; side < kSides; ++side) {
    mpz_class& rest = norms_[side] = norm(polynomials_.sides[side], pair.a, pair.b);
    const bool has_q = pair.q != 0 && static_cast<int>(pair.q_side) == side;
    if (has_q && mpz_tdiv_q_ui(rest.get_mpz_t(), rest.get_mpz_t(), pair.q) != 0) {
      return fmt::format("the header's q = {} does not divide the norm on side {}; {}", pair.q,
                         side, kLikelyCause);
    }
    const mpz_class& cofactor = cofactors[side];
    if (cofactor != 0 && mpz_divisible_p(rest.get_mpz_t(), cofactor.get_mpz_t()) == 0) {
      return fmt::format("the cofactor {} does not divide the norm on side {}; {}",
                         quote_excerpt(cofactor.get_str()), side, kLikelyCause);
    }
  }
  return {};
}

bool RelationWriter::factor(const Cofactors& cofactors, std::uint64_t& attempts) {
  for (const int side : {plan_.first_side, 1 - plan_.first_side}) {
    const SideBounds& bounds = plan_.bounds[side];
    const bool is_whole_norm = cofactors[side] == 0;
    found_[side].clear();
    if (norms_[side] == 0 || !is_within(cofactors[side], bounds.mfb) ||
        !factor_on_host(plan_, sifting_phase(side, is_whole_norm),
                        is_whole_norm ? norms_[side] : cofactors[side], bounds.lpb, found_[side],
                        attempts)) {
      return false;
    }
  }
  for (int side = 0; side < kSides; ++side) {
    if (cofactors[side] != 0 && !factor_on_host(plan_, kFinishing, norms_[side] / cofactors[side],
                                                kWordBits, found_[side], attempts)) {
      return false;
    }
  }
  return true;
}

void RelationWriter::finish(const Pair& pair, const Cofactors& cofactors, std::string& lines,
                            Tally& tally) {
  for (int side = 0; side < kSides; ++side) {
    complete_factorization(norms_[side], found_[side], primes_[side]);
  }
  if (!meets_bounds(pair, cofactors)) return;
  if (std::gcd(pair.a < 0 ? 0 - static_cast<std::uint64_t>(pair.a) : pair.a, pair.b) != 1) {
    ++tally.not_coprime;
    return;
  }
  if (pair.q != 0) {
    Primes& primes = primes_[pair.q_side];
    for (const std::uint64_t prime : primes_of_q(pair.q)) {
      primes.insert(std::ranges::upper_bound(primes, prime), prime);
    }
  }

  append(lines, pair.a, 10);
  lines += ',';
  append(lines, pair.b, 10);
  for (const Primes& primes : primes_) {
    lines += ':';
    for (const std::uint64_t prime : primes) {
      if (lines.back() != ':') lines += ',';
      append(lines, prime, 16);
    }
  }
  lines += '\n';
  ++tally.relations;
}

bool RelationWriter::meets_bounds(const Pair& pair, const Cofactors& cofactors) const {
  int too_large = 0;
  int unsieved = 0;  // Primes above lim that a given cofactor lacks.
  for (int side = 0; side < kSides; ++side) {
    const SideBounds& bounds = plan_.bounds[side];
    const mpz_class& given = cofactors[side];
    const bool derives_cofactor = given == 0 && pair.q != 0;
    mpz_class derived;
    if (derives_cofactor) derived = 1;
    for (const std::uint64_t prime : primes_[side]) {
      if (prime <= bounds.lim && prime >> bounds.lpb == 0) continue;
      const bool is_in_cofactor = mpz_divisible_ui_p(given.get_mpz_t(), prime) != 0;
      if (derives_cofactor) derived *= prime;
      if (!is_in_cofactor) ++unsieved;
      if (prime >> bounds.lpb == 0) continue;
      if (is_in_cofactor) return false;
      ++too_large;
    }
    if (!is_within(derives_cofactor ? derived : given, bounds.mfb)) return false;
  }
  // A siever has taken q out of the cofactor even where no header names it, and q may pass lpb.
  return too_large == 0 || (pair.q == 0 && unsieved == 1);
}

const RelationWriter::Primes& RelationWriter::primes_of_q(std::uint64_t q) {
  if (q == last_q_) return primes_of_last_q_;
  mpz_class rest = q;
  Primes found;
  std::uint64_t attempts = 0;
  factor_on_host(plan_, kFinishing, rest, kWordBits, found, attempts);
  complete_factorization(rest, found, primes_of_last_q_);
  last_q_ = q;
  return primes_of_last_q_;
}

}  // namespace mohs::cofactor
