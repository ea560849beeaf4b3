#pragma once

#include <bit>
#include <string>

namespace mohs {

/// Turns UTF-16 into UTF-8, however it is cut into pieces.
class Utf16Decoder {
 public:
  /// For what follows the byte-order mark.
  explicit Utf16Decoder(std::endian order) : order_(order) {}

  /// Moves the whole characters at the start of `bytes` to the end of `text`. False if it has
  /// stopped at a surrogate that has no partner.
  bool decode(std::string& bytes, std::string& text);

 private:
  std::endian order_;
  bool is_at_start_ = true;
};

}  // namespace mohs
