#include "src/cofactor/survivors/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "src/core/text_input.hpp"

namespace mohs::cofactor {
namespace {

constexpr int kMostFields = 2 + kSides;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

void skip_blanks(std::string_view& text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // Where files were joined.
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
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

struct Fields {
  std::array<std::string_view, kMostFields> text;  ///< One before or between commas is empty.
  int count = 0;                                   ///< Those past the array too.

  explicit Fields(std::string_view line) {
    for (skip_blanks(line); !line.empty() && line.front() != '#'; skip_blanks(line)) {
      const std::size_t length = std::min(line.find_first_of(" \t\f\v,#"), line.size());
      if (count < kMostFields) text[count] = line.substr(0, length);
      ++count;
      line.remove_prefix(length);
      skip_symbol(line, ',');
    }
  }
};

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
  if (std::min(line.find('#'), line.size()) > kMaxLineBytes) {
    return fmt::format("the line is longer than the limit of {} bytes", kMaxLineBytes);
  }
  if (fields.count == 0) return {};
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

  Cofactors cofactors;
  for (int side = 0; side < fields.count - 2; ++side) {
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

}  // namespace mohs::cofactor
