#include "src/core/utf16.hpp"

#include <cstdint>
#include <utility>

namespace mohs {
namespace {

constexpr std::uint32_t kByteOrderMark = 0xFEFF;

bool is_first_surrogate(std::uint32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_second_surrogate(std::uint32_t unit) { return (unit & 0xFC00) == 0xDC00; }

void append_utf8(std::uint32_t code_point, std::string& text) {
  constexpr std::uint32_t kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  const int continuations = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  text += static_cast<char>(kLeadBits[continuations] | (code_point >> (6 * continuations)));
  for (int i = continuations - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code_point >> (6 * i)) & 0x3F));
  }
}

}  // namespace

bool Utf16Decoder::decode(std::string& bytes, std::string& text) {
  const std::size_t high = order_ == std::endian::big ? 0 : 1;
  const auto unit_at = [&](std::size_t offset) -> std::uint32_t {
    return static_cast<unsigned char>(bytes[offset + high]) << 8 |
           static_cast<unsigned char>(bytes[offset + 1 - high]);
  };

  bool is_sound = true;
  std::size_t used = 0;
  while (used + 2 <= bytes.size()) {
    std::uint32_t code_point = unit_at(used);
    const bool is_pair = is_first_surrogate(code_point);
    if (is_pair && used + 4 > bytes.size()) break;
    is_sound = is_pair ? is_second_surrogate(unit_at(used + 2)) : !is_second_surrogate(code_point);
    if (!is_sound) break;
    if (is_pair) code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (unit_at(used + 2) & 0x3FF);
    used += is_pair ? 4 : 2;
    // A file converted from marked UTF-8 has a second mark.
    if (std::exchange(is_at_start_, false) && code_point == kByteOrderMark) continue;
    append_utf8(code_point, text);
  }
  bytes.erase(0, used);
  return is_sound;
}

}  // namespace mohs
