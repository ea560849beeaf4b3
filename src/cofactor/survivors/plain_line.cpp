#include "src/cofactor/survivors/plain_line.hpp"

#include <bit>
#include <cstring>

#include "src/core/int128.hpp"

namespace mohs::cofactor {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kMostDigits = 38;
/// More than a line can make this read: four numbers of five words, and what is between them.
constexpr std::size_t kLookAhead = 192;

/// Takes eight bytes at once, and adds neighbouring digits within the word.
[[gnu::always_inline]] inline bool read_number(const char*& text, Uint128& value) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  static constexpr std::uint32_t kPowers[] = {1,       10,        100,        1'000,      10'000,
                                              100'000, 1'000'000, 10'000'000, 100'000'000};
  const char* const start = text;
  value = 0;
  for (int digits = 8; digits == 8 && text - start <= kMostDigits; text += digits) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    word ^= '0' * kEachByte;
    digits = std::countr_zero((word | (word + 0x76 * kEachByte)) & 0x80 * kEachByte) / 8;
    word = word << (32 - 4 * digits) << (32 - 4 * digits);
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    value = value * kPowers[digits] + (word * (10000ULL << 32 | 1) >> 32);
  }
  return text > start && text - start <= kMostDigits;
}

[[gnu::always_inline]] inline bool read_next_number(const char*& text, Uint128& value) {
  const char separator = *text++;
  return (separator == ' ' || separator == ',' || separator == '\t') && read_number(text, value);
}

}  // namespace

bool take_plain_line(std::string_view& text, const SpecialQ& header, Batch& batch) {
  if (text.size() < kLookAhead) return false;
  const bool is_negative = text.front() == '-';
  const char* at = text.data() + (is_negative ? 1 : 0);
  Uint128 a = 0;
  Uint128 b = 0;
  if (!read_number(at, a) || !read_next_number(at, b) || a > INT64_MAX || b - 1 >= UINT64_MAX) {
    return false;
  }

  const int limbs = batch.cofactor_limbs();
  std::uint32_t words[kSides * kWideLimbs] = {};
  const bool is_bare = *at == '\n';
  for (int side = 0; side < kSides && !is_bare; ++side) {
    Uint128 cofactor = 0;
    if (!read_next_number(at, cofactor) || (limbs < 4 && cofactor >> (32 * limbs) != 0))
      return false;
    // Its zero top limbs may reach into the next cofactor, which comes later.
    std::memcpy(words + side * limbs, &cofactor, sizeof cofactor);
  }
  if (*at != '\n') return false;

  const auto magnitude = static_cast<std::int64_t>(a);
  batch.add({is_negative ? -magnitude : magnitude, static_cast<std::uint64_t>(b), header.q,
             header.side, 0},
            words);
  text.remove_prefix(at + 1 - text.data());
  return true;
}

}  // namespace mohs::cofactor
