#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "src/lattice/lane_device.hpp"

namespace mohs::lattice {

/// A growing stack of equal items in a device's memory, which it keeps from search to search.
class ItemStack {
 public:
  explicit ItemStack(LaneDevice& device) : device_(&device) {}

  /// Empties the stack and sets the size of its items.
  void reset(int item_words) {
    item_words_ = item_words;
    size_ = 0;
  }

  std::size_t size() const { return size_; }
  const std::uint32_t* bottom() const { return memory_.get(); }

  /// Where `count` more items can be written. Invalidates bottom().
  std::uint32_t* make_room(std::size_t count) {
    const std::size_t used = size_ * item_words_;
    const std::size_t needed = used + count * item_words_;
    if (needed > capacity_) {
      const std::size_t capacity = std::max(needed, 2 * capacity_);
      LaneDevice::Memory larger = device_->allocate(capacity);
      if (used > 0) device_->copy(larger.get(), memory_.get(), used * sizeof(std::uint32_t));
      memory_ = std::move(larger);
      capacity_ = capacity;
    }
    return memory_.get() + used;
  }

  /// Takes in items written after make_room().
  void grow(std::size_t count) { size_ += count; }
  void drop(std::size_t count) { size_ -= count; }

  /// From the host or the device.
  void push(const void* items, std::size_t count) {
    if (count == 0) return;
    device_->copy(make_room(count), items, count * item_words_ * sizeof(std::uint32_t));
    size_ += count;
  }

  /// Moves every item to the host, and calls `visit` with a pointer to each.
  template <class Visit>
  void drain(Visit visit) {
    std::vector<std::uint32_t> words(std::exchange(size_, 0) * item_words_);
    if (words.empty()) return;
    device_->copy(words.data(), memory_.get(), words.size() * sizeof(std::uint32_t));
    for (std::size_t at = 0; at < words.size(); at += item_words_) visit(&words[at]);
  }

 private:
  LaneDevice* device_;
  LaneDevice::Memory memory_;
  std::size_t capacity_ = 0;  ///< In words.
  std::size_t item_words_ = 0;
  std::size_t size_ = 0;
};

}  // namespace mohs::lattice
