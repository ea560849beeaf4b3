#pragma once

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "src/cofactor/pipeline/workspace.hpp"

namespace mohs::cofactor {

/// 0 stands for a cofactor that is not given.
using Cofactors = std::array<mpz_class, kSides>;

/// Pairs and their cofactors, laid out for a processor.
class Batch {
 public:
  /// Cofactors of up to `bits` bits go to the processor. Pairs with a wider one are for the host.
  explicit Batch(int bits);

  std::size_t size() const { return pairs_.size(); }
  int cofactor_limbs() const { return limbs_; }
  const std::vector<Pair>& pairs() const { return pairs_; }
  const std::vector<std::uint32_t>& cofactor_words() const { return words_; }
  Cofactors cofactors(std::size_t index) const;

  void clear();
  /// `words` has cofactor_limbs() for each side.
  void add(const Pair& pair, const std::uint32_t* words);
  void add(const Pair& pair, const Cofactors& cofactors);

  /// Up to `count` pairs, from `first` on.
  Batch slice(std::size_t first, std::size_t count) const;

 private:
  int limbs_;
  std::vector<Pair> pairs_;
  std::vector<std::uint32_t> words_;
  std::map<std::size_t, Cofactors> wide_;
};

}  // namespace mohs::cofactor
