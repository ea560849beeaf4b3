#include "src/lattice/combiner.hpp"

#include <algorithm>

#include "src/core/int128.hpp"
#include "src/lattice/gram_schmidt.hpp"

namespace mohs::lattice {

Combiner::Combiner(const Basis& basis)
    : basis_(basis), word_sum_(basis.empty() ? 0 : basis.front().size()), sum_(word_sum_.size()) {
  mpz_class largest = 1;
  for (const Vector& row : basis) {
    for (const mpz_class& entry : row) largest = std::max<mpz_class>(largest, abs(entry));
  }
  // Entries below 2^47 keep the sum of up to 2^32 squares within 127 bits.
  word_limit_ = mpz_class((mpz_class(1) << 47) / (largest * (basis.size() + 1))).get_si();
  if (word_limit_ == 0) return;
  for (const Vector& row : basis) {
    for (const mpz_class& entry : row) words_.push_back(entry.get_si());
  }
}

const mpz_class& Combiner::combine(std::span<const std::int64_t> path) {
  const std::size_t columns = sum_.size();
  is_in_words_ =
      std::ranges::all_of(path, [&](std::int64_t x) { return std::abs(x) < word_limit_; });
  if (is_in_words_) {
    std::ranges::fill(word_sum_, 0);
  } else {
    std::ranges::fill(sum_, 0);
  }
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const std::int64_t x = path[depth];
    const std::size_t row = basis_.size() - 1 - depth;
    if (x == 0) continue;
    if (is_in_words_) {
      for (std::size_t j = 0; j < columns; ++j) word_sum_[j] += x * words_[row * columns + j];
    } else {
      for (std::size_t j = 0; j < columns; ++j) sum_[j] += basis_[row][j] * x;
    }
  }
  if (!is_in_words_) return norm_sq_ = dot(sum_, sum_);

  Int128 total = 0;
  for (const std::int64_t entry : word_sum_) total += Int128{entry} * entry;
  norm_sq_ = static_cast<std::uint64_t>(total >> 64);
  norm_sq_ <<= 64;
  return norm_sq_ += static_cast<std::uint64_t>(total);
}

const Vector& Combiner::vector() {
  if (is_in_words_) std::ranges::copy(word_sum_, sum_.begin());
  const auto leading =
      std::ranges::find_if(sum_, [](const mpz_class& entry) { return entry != 0; });
  if (leading != sum_.end() && *leading < 0) {
    for (mpz_class& entry : sum_) entry = -entry;
  }
  return sum_;
}

}  // namespace mohs::lattice
