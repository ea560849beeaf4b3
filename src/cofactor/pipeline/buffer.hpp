#pragma once

#include <cstddef>
#include <vector>

#include "src/cofactor/pipeline/processor.hpp"

namespace mohs::cofactor {

/// An array in a processor's memory that only grows, so that a job soon stops allocating.
template <class T>
class Buffer {
 public:
  explicit Buffer(Processor& processor) : processor_(processor) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { processor_.release(data_); }

  /// Room for `count` elements, of which the first `kept` stay as they are.
  T* reserve(std::size_t count, std::size_t kept = 0) {
    if (count <= capacity_) return data_;
    const std::size_t capacity = count + count / 2;
    T* larger = static_cast<T*>(processor_.allocate(capacity * sizeof(T)));
    if (kept > 0) processor_.copy(larger, data_, kept * sizeof(T));
    processor_.release(data_);
    capacity_ = capacity;
    return data_ = larger;
  }

  const T* upload(const T* values, std::size_t count) {
    processor_.upload(reserve(count), values, count * sizeof(T));
    return data_;
  }

  void download(std::vector<T>& values, std::size_t count) const {
    values.resize(count);
    if (count > 0) processor_.download(values.data(), data_, count * sizeof(T));
  }

 private:
  Processor& processor_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace mohs::cofactor
