#include "src/cofactor/generate/sieve.hpp"

#include <primesieve.hpp>

#include <algorithm>
#include <bit>

#include "src/cofactor/generate/roots.hpp"

namespace mohs::cofactor {
namespace {

static_assert(kSieveHeight <= kSieveWidth, "a sparse prime must exceed every row number");

/// Returns how often p divided `value`, which is not 0.
int remove_powers(mpz_class& value, std::uint64_t p) {
  int count = 0;
  for (; mpz_divisible_ui_p(value.get_mpz_t(), p) != 0; ++count) {
    mpz_divexact_ui(value.get_mpz_t(), value.get_mpz_t(), p);
  }
  return count;
}

std::uint64_t residue(std::int64_t x, std::int64_t p) {
  const std::int64_t remainder = x % p;
  return remainder < 0 ? remainder + p : remainder;
}

}  // namespace

SideSieve::SideSieve(const Polynomial& f, std::uint32_t lim)
    : lim_(lim), content_(1), rows_(kSieveHeight) {
  // A prime of the content divides every norm, so it has no roots to sieve with.
  Polynomial primitive = f;
  mpz_class content = 0;
  for (const mpz_class& coefficient : f) content = gcd(content, coefficient);
  for (mpz_class& coefficient : primitive) coefficient /= content;

  primesieve::iterator primes;
  for (std::uint32_t p = primes.next_prime(); p <= lim; p = primes.next_prime()) {
    for (int i = remove_powers(content, p); i > 0; --i) content_ *= p;
    for (const std::uint32_t root : roots_modulo(primitive, p)) factor_base_.push_back({p, root});
    if (primitive.back() % p == 0) factor_base_.push_back({p, p});
  }
}

std::uint16_t SideSieve::scaled_log(std::uint32_t p) {
  // The exponent and the first bits of the mantissa, which no mathematics library can change.
  const int exponent = std::bit_width(p) - 1;
  return kLogScale * (exponent - 1) + (std::uint64_t{p} * kLogScale >> exponent) + 1;
}

void SideSieve::start(const QLattice& lattice) {
  q_ = lattice.q;
  dense_.clear();
  max_dense_hits_ = 0;
  for (std::vector<Hit>& row : rows_) row.clear();
  for (const auto [p, root] : factor_base_) {
    if (p == q_) continue;
    const auto offset = [p = p, root = root](std::int64_t a, std::int64_t b) {
      return root == p ? residue(b, p) : residue(a - std::int64_t{root} * (b % p), p);
    };
    // The hits are where i u + j v = 0 modulo p. As p is not q, u and v are not both 0.
    const std::uint64_t u = offset(lattice.a0, lattice.b0);
    const std::uint64_t v = offset(lattice.a1, lattice.b1);
    const std::uint32_t slope = u == 0 ? p : (p - v) * inverse_modulo(u, p) % p;
    if (p < kSieveWidth) {
      dense_.push_back({p, slope});
      max_dense_hits_ += slope == p ? kSieveWidth : kSieveWidth / p + 1;
    } else if (slope != 0 && slope != p) {  // These two hit only column 0 and row 0.
      add_sparse_hits({p, slope});
    }
  }
}

// Franke and Kleinjung, "Continued fractions and lattice sieving": the hits have a basis
// (-left, left_rise), (right, right_rise) with left and right below the width and their sum not.
// From any hit, the next is one or both of these away, so rows without a hit cost nothing.
void SideSieve::add_sparse_hits(Ideal ideal) {
  struct Step {
    std::uint32_t run, rise;
  };
  Step left{ideal.p, 0};
  Step right{ideal.root, 1};
  // Euclid's algorithm, but a step stops short once both runs are below the width.
  const auto shorten = [](Step& longer, const Step& shorter) {
    const std::uint32_t times = shorter.run >= kSieveWidth
                                    ? longer.run / shorter.run
                                    : (longer.run - kSieveWidth) / shorter.run + 1;
    longer.run -= times * shorter.run;
    longer.rise += times * shorter.rise;
  };
  while (left.run >= kSieveWidth) {
    shorten(left, right);
    if (right.run < kSieveWidth) break;
    shorten(right, left);
  }

  const std::uint16_t log = scaled_log(ideal.p);
  for (std::uint32_t column = kSieveWidth / 2, j = 0;;) {
    const std::uint32_t goes_left = column + right.run >= kSieveWidth ? 1 : 0;
    const std::uint32_t goes_right = column < left.run ? 1 : 0;
    column += goes_right * right.run - goes_left * left.run;
    j += goes_right * right.rise + goes_left * left.rise;
    if (j >= kSieveHeight) return;
    rows_[j].emplace_back() = {ideal.p, static_cast<std::uint16_t>(column), log};
  }
}

void SideSieve::sieve_row(int j) {
  first_.fill(0);
  logs_.fill(kLogScale * (mpz_sizeinbase(content_.get_mpz_t(), 2) - 1));
  links_.resize(std::max(links_.size(), 1 + rows_[j].size() + max_dense_hits_));
  std::uint32_t used = 0;
  const auto add = [&](std::uint32_t p, std::uint32_t column, std::uint16_t log) {
    links_[++used] = {p, first_[column]};
    first_[column] = used;
    logs_[column] += log;
  };

  for (const Hit& hit : rows_[j]) add(hit.p, hit.column, hit.log);
  for (const auto [p, slope] : dense_) {
    // Where p divides j, a slope hits only multiples of p, which are not coprime to j.
    const bool is_whole_row = slope == p;
    if (is_whole_row != (j % p == 0)) continue;
    const std::uint16_t log = scaled_log(p);
    const std::uint32_t stride = is_whole_row ? 1 : p;
    const std::uint32_t start = (slope * j + kSieveWidth / 2) % stride;
    for (std::uint32_t column = start; column < kSieveWidth; column += stride) add(p, column, log);
  }
}

void SideSieve::remove_primes(int i, mpz_class& value) const {
  if (q_ <= lim_) remove_powers(value, q_);
  for (mpz_class common = content_; common != 1 && (common = gcd(common, value)) != 1;) {
    value /= common;
  }
  for (std::uint32_t k = first_[i + kSieveWidth / 2]; k != 0; k = links_[k].next) {
    remove_powers(value, links_[k].p);
  }
}

}  // namespace mohs::cofactor
