#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "src/lattice/lane.hpp"
#include "src/lattice/lane_setup.hpp"

namespace mohs::lattice {

/// The number of empty slots before depth 0 for which the fewest nodes cross between stages.
/// A node that crosses costs some fifty that do not.
int best_padding(const Tree& tree, double radius, int window);

/// A tree's levels cut into stages: the tables that lanes read, and the form of their items.
template <class Lanes>
class StageLayout {
 public:
  using Real = typename Lanes::Real;

  StageLayout(const Tree& tree, double radius)
      : tree_(tree),
        padding_(best_padding(tree, radius, kWindow<Lanes>)),
        stages_((padding_ + tree.rank() + kWindow<Lanes> - 1) / kWindow<Lanes>) {}

  int stages() const { return stages_; }
  int slots() const { return stages_ * kWindow<Lanes>; }
  int item_words() const { return (kHeaderWords<Lanes> + stages_ * kWindowWords + 3) / 4 * 4; }
  int stage_of(const Seed<Lanes>& seed) const { return slot_of(seed) / kWindow<Lanes>; }

  /// Launch::mu, as words.
  std::vector<std::uint32_t> mu_table() const {
    constexpr int kPerWord = 32 / Lanes::kCoefficientBits;
    std::vector<std::uint32_t> table(std::size_t{2} * stages_ * kWindowWords * slots());
    for (int depth = 1; depth < tree_.rank(); ++depth) {
      for (int above = 0; above < depth; ++above) {
        const int slot = padding_ + above;
        const int entry = slot / kPerWord * slots() + padding_ + depth - 1;
        pack(&table[2 * entry], slot % kPerWord, Lanes::kFractionBits, tree_.mu_row(depth)[above]);
      }
    }
    return table;
  }

  /// Launch::scales.
  std::vector<LevelScale<Real>> scale_table() const {
    std::vector<LevelScale<Real>> table(slots());
    for (int depth = 0; depth < tree_.rank(); ++depth) {
      table[padding_ + depth] = level_scale<Lanes>(tree_, depth);
    }
    return table;
  }

  void append_item(const Seed<Lanes>& seed, Real radius, bool audited,
                   std::vector<std::uint32_t>& items) const {
    items.resize(items.size() + item_words());
    std::uint32_t* item = &items[items.size() - item_words()];
    const ItemHeader<Lanes> header{seed.cursor, radius, static_cast<std::uint16_t>(slot_of(seed)),
                                   static_cast<std::uint16_t>(audited)};
    std::memcpy(item, &header, sizeof header);
    int slot = padding_;
    for (const std::int64_t x : seed.prefix) {
      pack(item + kHeaderWords<Lanes>, slot++, Lanes::kCoefficientBits, x);
    }
  }

  static ItemHeader<Lanes> header_of(const std::uint32_t* item) {
    ItemHeader<Lanes> header;
    std::memcpy(&header, item, sizeof header);
    return header;
  }

  /// The path to the parent of the item's cursor.
  Path prefix_of(const std::uint32_t* item) const {
    Path prefix(header_of(item).slot - padding_);
    int slot = padding_;
    for (std::int64_t& x : prefix) {
      x = unpack(item + kHeaderWords<Lanes>, slot++, Lanes::kCoefficientBits);
    }
    return prefix;
  }

 private:
  int slot_of(const Seed<Lanes>& seed) const {
    return padding_ + static_cast<int>(seed.prefix.size());
  }

  const Tree& tree_;
  int padding_;
  int stages_;
};

}  // namespace mohs::lattice
