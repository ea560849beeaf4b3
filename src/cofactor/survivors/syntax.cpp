#include "src/cofactor/survivors/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "src/core/text_input.hpp"

namespace mohs::cofactor {
namespace {

constexpr int kMostFields = 2 + kSides;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

bool skip_symbol(std::string_view& text, char symbol) {
  skip_blanks(text);
  if (!text.starts_with(symbol)) return false;
  text.remove_prefix(1);
  return true;
}

bool skip_header_start(std::string_view& line) {
  return skip_symbol(line, '#') && skip_symbol(line, 'q') && skip_symbol(line, '=') &&
         skip_symbol(line, '(');
}

template <class Integer>
bool read_integer(std::string_view& text, Integer& value) {
  skip_blanks(text);
  if (text.size() > 1 && text.front() == '+' && is_digit(text[1])) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

template <class Integer>
bool is_integer(std::string_view field, Integer& value) {
  return read_integer(field, value) && field.empty();
}

constexpr std::uint64_t kEachByte = 0x0101010101010101;

std::size_t first_field_length(std::string_view line) {
  // Eight bytes at once up to the first that is ',' or below, as are all that can end a field.
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= line.size(); length += sizeof word) {
    std::memcpy(&word, line.data() + length, sizeof word);
    if (const std::uint64_t low = (word - (',' + 1) * kEachByte) & 0x80 * kEachByte) {
      length += std::countr_zero(low) / 8;
      break;
    }
  }
  const auto ends_field = [](char c) { return is_blank(c) || c == ',' || c == '#'; };
  while (length < line.size() && (line[length] > ',' || !ends_field(line[length]))) ++length;
  return length;
}

struct Fields {
  std::array<std::string_view, kMostFields> text;  ///< One before or between commas is empty.
  int count = 0;                                   ///< Those past the array too.

  explicit Fields(std::string_view line) {
    for (skip_blanks(line); !line.empty() && line.front() != '#'; skip_blanks(line)) {
      const std::size_t length = first_field_length(line);
      if (count < kMostFields) text[count] = line.substr(0, length);
      ++count;
      line.remove_prefix(length);
      skip_symbol(line, ',');
    }
  }
};

/// Eight digits at once, by adding neighbours within a word. False if a byte is no digit.
bool read_eight_digits(const char* text, std::uint64_t& value) {
  std::memcpy(&value, text, sizeof value);
  const bool are_digits =
      (((value + 0x46 * kEachByte) | (value - '0' * kEachByte)) & 0x80 * kEachByte) == 0;
  value = (value & 0x0F * kEachByte) * (10 << 8 | 1) >> 8;
  value = (value & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
  value = (value & 0x0000FFFF0000FFFF) * (10000ULL << 32 | 1) >> 32;
  return are_digits;
}

/// False unless it is all digits, and fits. `limbs` must be zero.
bool read_limbs(std::string_view digits, std::uint32_t* limbs, int count) {
  if (digits.empty()) return false;
  for (; digits.size() % 8 != 0; digits.remove_prefix(1)) {
    if (!is_digit(digits.front())) return false;
    limbs[0] = 10 * limbs[0] + (digits.front() - '0');
  }
  for (; !digits.empty(); digits.remove_prefix(8)) {
    std::uint64_t carry = 0;
    if (!read_eight_digits(digits.data(), carry)) return false;
    for (int i = 0; i < count; ++i, carry >>= 32) {
      carry += std::uint64_t{limbs[i]} * 100'000'000;
      limbs[i] = static_cast<std::uint32_t>(carry);
    }
    if (carry != 0) return false;
  }
  return true;
}

std::string add_with_any_cofactors(const Pair& pair, const Fields& fields, Batch& batch) {
  Cofactors cofactors;
  for (int side = 0; side < kSides; ++side) {
    const std::string_view field = fields.text[2 + side];
    const std::string_view digits = field.substr(field.starts_with('+') ? 1 : 0);
    if (digits.empty() || !std::ranges::all_of(digits, is_digit)) {
      return fmt::format("the cofactor {} is not a decimal number without a sign",
                         quote_excerpt(field));
    }
    cofactors[side].set_str(std::string(digits), 10);
  }
  batch.add(pair, cofactors);
  return {};
}

}  // namespace

bool is_header(std::string_view line) { return skip_header_start(line); }

std::string parse_header(std::string_view line, SpecialQ& header) {
  skip_header_start(line);
  std::uint64_t root = 0;
  if (read_integer(line, header.q) && skip_symbol(line, ',') && read_integer(line, root) &&
      skip_symbol(line, ',') && read_integer(line, header.side) && skip_symbol(line, ')') &&
      header.q > 0 && header.side < kSides) {
    return {};
  }
  header = {};
  return "a header must read # q = (q, root, side), with q from 1 to 2^64 - 1 and side 0 or 1";
}

void follow_headers(std::string_view lines, SpecialQ& header) {
  for (std::size_t end = lines.size(); end > 0;) {
    const auto* mark = static_cast<const char*>(memrchr(lines.data(), '#', end));
    if (mark == nullptr) return;
    end = lines.rfind('\n', mark - lines.data()) + 1;
    const std::string_view line = lines.substr(end, lines.find('\n', end) - end);
    if (is_header(line)) {
      parse_header(line, header);
      return;
    }
  }
}

int count_fields(std::string_view line) { return Fields(line).count; }

std::string parse_survivor(std::string_view line, const SpecialQ& header, Batch& batch) {
  const Fields fields(line);
  if (fields.count == 0) return {};
  if (line.size() > kMaxLineBytes) {
    return fmt::format("the line is longer than the limit of {} bytes", kMaxLineBytes);
  }
  if (fields.count != 2 && fields.count != kMostFields) {
    return fmt::format("expected a and b, alone or with two cofactors, but {} has {} field{}",
                       quote_excerpt(line), fields.count, fields.count == 1 ? "" : "s");
  }
  Pair pair{0, 0, header.q, header.side, 0};
  if (!is_integer(fields.text[0], pair.a)) {
    return fmt::format("a = {} is not an integer of 64 bits", quote_excerpt(fields.text[0]));
  }
  if (!is_integer(fields.text[1], pair.b) || pair.b == 0) {
    return fmt::format("b = {} is not an integer from 1 to 2^64 - 1",
                       quote_excerpt(fields.text[1]));
  }

  const int limbs = batch.cofactor_limbs();
  std::uint32_t words[kSides * kWideLimbs];
  std::fill_n(words, kSides * limbs, 0);
  for (int side = 0; side < fields.count - 2; ++side) {
    if (!read_limbs(fields.text[2 + side], words + side * limbs, limbs)) {
      return add_with_any_cofactors(pair, fields, batch);
    }
  }
  batch.add(pair, words);
  return {};
}

}  // namespace mohs::cofactor
