#include "src/cofactor/pipeline/batch.hpp"

#include <algorithm>

#include "src/core/bits_of.hpp"

namespace mohs::cofactor {

Batch::Batch(int bits) : limbs_(std::clamp((bits + 31) / 32, kLeastLimbs, kWideBits / 32)) {}

Cofactors Batch::cofactors(std::size_t index) const {
  if (pairs_[index].has_wide_cofactor != 0) return wide_.at(index);
  Cofactors cofactors;
  for (int side = 0; side < kSides; ++side) {
    mpz_import(cofactors[side].get_mpz_t(), limbs_, -1, sizeof(std::uint32_t), 0, 0,
               &words_[(kSides * index + side) * limbs_]);
  }
  return cofactors;
}

void Batch::clear() {
  pairs_.clear();
  words_.clear();
  wide_.clear();
}

void Batch::add(const Pair& pair, const std::uint32_t* words) {
  pairs_.push_back(pair);
  words_.insert(words_.end(), words, words + kSides * limbs_);
}

void Batch::add(const Pair& pair, const Cofactors& cofactors) {
  const bool is_wide = std::ranges::any_of(
      cofactors, [&](const mpz_class& cofactor) { return bits_of(cofactor) > 32 * limbs_; });
  std::uint32_t words[kSides * kWideLimbs] = {};
  if (is_wide) wide_[size()] = cofactors;
  for (int side = 0; side < kSides && !is_wide; ++side) {
    mpz_export(words + side * limbs_, nullptr, -1, sizeof(std::uint32_t), 0, 0,
               cofactors[side].get_mpz_t());
  }
  add(pair, words);
  pairs_.back().has_wide_cofactor = is_wide ? 1 : 0;
}

Batch Batch::slice(std::size_t first, std::size_t count) const {
  Batch part(32 * limbs_);
  for (std::size_t i = first; i < std::min(first + count, size()); ++i) {
    part.add(pairs_[i], cofactors(i));
  }
  return part;
}

}  // namespace mohs::cofactor
