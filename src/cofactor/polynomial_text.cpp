#include "src/cofactor/polynomial_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "src/cofactor/polynomial_values.hpp"

namespace mohs::cofactor {
namespace {

constexpr std::string_view kDigits = "0123456789";

constexpr std::pair<std::string_view, const char*> kBoundKeys[] = {
    {"rlim", "lim0"}, {"lpbr", "lpb0"}, {"mfbr", "mfb0"},
    {"alim", "lim1"}, {"lpba", "lpb1"}, {"mfba", "mfb1"}};

struct Entry {
  std::string_view key;  ///< Empty if the line does not start with a letter.
  std::string_view value;
};

using ValuesByIndex = std::map<int, std::string_view>;

/// The last value of each known key, as views into the file. They are parsed only once it is
/// known which of them count.
struct Values {
  std::optional<std::string_view> n;
  std::optional<std::string_view> m;
  std::array<ValuesByIndex, kSides> coefficients;
  ValuesByIndex whole_sides;
  std::map<std::string, std::string_view> bounds;
};

bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); }

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

/// `line` is trimmed and not empty.
Entry split_entry(std::string_view line) {
  if (!is_letter(line[0])) return {{}, line};
  const auto key_end = std::ranges::find_if_not(line, [](char byte) {
    return is_letter(byte) || byte == '_' || kDigits.find(byte) != std::string_view::npos;
  });
  const std::string_view key(line.begin(), key_end);
  std::string_view value = trim_blanks(line.substr(key.size()));
  if (value.starts_with(':')) value.remove_prefix(1);
  if (value.starts_with('=')) value.remove_prefix(1);
  return {key, trim_blanks(value)};
}

/// If the key is `prefix` and a number, files the value under that number.
bool take_indexed(const Entry& entry, std::string_view prefix, ValuesByIndex& values) {
  constexpr int kFarOutOfRange = 1000;
  if (!entry.key.starts_with(prefix) || !is_number(entry.key.substr(prefix.size()))) return false;
  int index = 0;
  for (const char digit : entry.key.substr(prefix.size())) {
    index = std::min(10 * index + digit - '0', kFarOutOfRange);
  }
  values[index] = entry.value;
  return true;
}

/// The first key of a coefficient tells whose file it is.
Values collect_values(const TextFile& file) {
  Values values;
  auto& [side0, side1] = values.coefficients;
  bool is_cado = false;
  bool is_msieve = false;
  for (std::string_view rest = file.text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    line = trim_blanks(line.substr(0, line.find('#')));
    if (line.empty()) continue;

    const Entry entry = split_entry(line);
    if (entry.key == "n" || entry.key == "N" || (!is_msieve && is_number(line))) {
      values.n = entry.value;
    } else if (!is_cado && (take_indexed(entry, "R", side0) || take_indexed(entry, "A", side1))) {
      is_msieve = true;
    } else if (is_msieve) {
      // Sieving parameters and a factor base may follow.
      if (entry.key != "SKEW" && entry.key != "skew") break;
    } else if (take_indexed(entry, "Y", side0) || take_indexed(entry, "c", side1) ||
               take_indexed(entry, "X", side1) || take_indexed(entry, "poly", values.whole_sides)) {
      is_cado = true;
    } else if (entry.key == "m") {
      values.m = entry.value;
    } else if (entry.key.empty()) {
      reject_at(file, line,
                fmt::format("expected a polynomial file's 'key: value', but found {}",
                            quote_excerpt(line)));
    } else {
      for (const auto& [key, name] : kBoundKeys) {
        if (entry.key == key) values.bounds[name] = entry.value;
      }
    }
  }
  return values;
}

[[noreturn]] void reject_at_end(const TextFile& file, std::string_view cause) {
  const std::string_view text = file.text;
  reject_at(file, text.substr(text.empty() ? 0 : text.size() - 1), cause);
}

Polynomial parse_coefficients(const TextFile& file, const ValuesByIndex& coefficients) {
  Polynomial f;
  for (const auto& [power, value] : coefficients) {
    mpz_class coefficient = parse_integer(file, value);
    if (coefficient == 0) continue;
    if (power > kMaxDegree) {
      reject_at(file, value, fmt::format("the degree is above the limit of {}", kMaxDegree));
    }
    f.resize(power);
    f.push_back(std::move(coefficient));
  }
  return f;
}

Polynomial parse_side(const TextFile& file, const Values& values, int side) {
  const ValuesByIndex& coefficients = values.coefficients[side];
  Polynomial f;
  std::string_view place;
  if (!values.whole_sides.empty()) {
    if (!values.whole_sides.contains(side)) {
      reject_at(file, values.whole_sides.begin()->second,
                fmt::format("side {0} is missing: poly{1} needs a poly{0}", side, 1 - side));
    }
    place = values.whole_sides.at(side);
    f = parse_list_or_expression(file, place);
  } else if (!coefficients.empty()) {
    place = coefficients.rbegin()->second;
    f = parse_coefficients(file, coefficients);
  } else if (side == 0 && values.m) {
    return {-parse_integer(file, *values.m), 1};
  } else {
    reject_at_end(file, side == 0 ? "side 0 is missing: give Y0 and Y1, R0 and R1, m, or poly0"
                                  : "side 1 is missing: give c0, c1..., A0, A1..., or poly1");
  }
  if (f.size() < 2) {
    reject_at(file, place,
              fmt::format("side {} is constant; its degree must be 1 to {}", side, kMaxDegree));
  }
  mpz_class content = 0;
  for (const mpz_class& coefficient : f) content = gcd(content, coefficient);
  for (mpz_class& coefficient : f) coefficient /= content;
  return f;
}

/// The determinant of Sylvester's matrix, up to its sign. Bareiss's elimination stays within the
/// integers, because a pivot may have no inverse modulo the composite n.
mpz_class resultant(const Polynomial& f, const Polynomial& g) {
  const std::size_t size = f.size() + g.size() - 2;
  std::vector<std::vector<mpz_class>> rows;
  for (const Polynomial* side : {&f, &g}) {
    for (std::size_t shift = 0; shift + side->size() <= size; ++shift) {
      std::ranges::copy(*side, rows.emplace_back(size).begin() + shift);
    }
  }
  mpz_class minor = 1;
  for (std::size_t k = 0; k < size; ++k) {
    const auto pivot =
        std::find_if(rows.begin() + k, rows.end(), [k](const auto& row) { return row[k] != 0; });
    if (pivot == rows.end()) return 0;
    pivot->swap(rows[k]);
    for (std::size_t i = k + 1; i < size; ++i) {
      for (std::size_t j = k + 1; j < size; ++j) {
        rows[i][j] = (rows[i][j] * rows[k][k] - rows[i][k] * rows[k][j]) / minor;
      }
    }
    minor = rows[k][k];
  }
  return minor;
}

}  // namespace

PolynomialFile read_polynomials(const std::string& path) {
  return parse_polynomials(read_text(path, kMaxPolynomialFileBytes));
}

PolynomialFile parse_polynomials(const TextFile& file) {
  const Values values = collect_values(file);
  if (!values.n) reject_at_end(file, "the number n is missing; is this a polynomial file?");
  const auto extra_side = values.whole_sides.lower_bound(kSides);
  if (extra_side != values.whole_sides.end()) {
    reject_at(file, extra_side->second, "more than two sides; only poly0 and poly1 are supported");
  }

  PolynomialFile result;
  auto& [n, sides] = result.pair;
  n = parse_integer(file, *values.n);
  if (n < 2) reject_at(file, *values.n, "n must be at least 2");
  for (int side = 0; side < kSides; ++side) sides[side] = parse_side(file, values, side);
  if (resultant(sides[0], sides[1]) % n != 0) {
    reject_at(file, *values.n,
              "the two sides have no common root modulo this n; n or a coefficient is wrong or "
              "missing");
  }
  for (const auto& [name, value] : values.bounds) result.bounds[name] = parse_bound(file, value);
  return result;
}

std::string format_polynomials(const PolynomialPair& pair) {
  std::string text = fmt::format("n: {}\n", pair.n.get_str());
  const bool is_rational = pair.sides[0].size() == 2;
  for (int side = 0; side < kSides; ++side) {
    const Polynomial& f = pair.sides[side];
    if (!is_rational) text += fmt::format("poly{}: ", side);
    for (std::size_t i = 0; i < f.size(); ++i) {
      if (is_rational) text += fmt::format("{}{}: ", side == 0 ? 'Y' : 'c', i);
      text += f[i].get_str();
      text += is_rational || i + 1 == f.size() ? '\n' : ',';
    }
  }
  return text;
}

}  // namespace mohs::cofactor
