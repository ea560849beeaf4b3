#include "src/cofactor/polynomial_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace mohs::cofactor {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kHexadecimalDigits = "0123456789abcdefABCDEF";
constexpr std::string_view kBlanks[] = {" ", "\t", "\v", "\f", "\xc2\xa0"};

/// These bound the parser's time and stack. The largest polynomial takes 11,000 characters.
constexpr std::size_t kMaxValueLength = 1 << 16;
constexpr int kMaxNesting = 32;

void drop_leading_zeros(Polynomial& f) {
  while (!f.empty() && f.back() == 0) f.pop_back();
}

/// Recursive descent. Every intermediate result is held to the limits on degree and size.
class ValueParser {
 public:
  ValueParser(const TextFile& file, std::string_view value) : file_(file), rest_(value) {
    if (value.size() > kMaxValueLength) {
      reject(fmt::format("the value is longer than the limit of {} characters", kMaxValueLength));
    }
  }

  mpz_class integer() {
    const int sign = take_sign();
    return (sign < 0 ? -1 : 1) * natural("an integer");
  }

  Polynomial list() {
    Polynomial f;
    do {
      f.push_back(integer());
    } while (take(","));
    return within_limits(std::move(f));
  }

  Polynomial sum(int nesting) {
    if (nesting > kMaxNesting) reject(fmt::format("over {} nested parentheses", kMaxNesting));
    Polynomial total;
    int sign = 1;
    do {
      if (take_sign() < 0) sign = -sign;
      const Polynomial term = product(nesting);
      total.resize(std::max(total.size(), term.size()));
      for (std::size_t i = 0; i < term.size(); ++i) total[i] += sign * term[i];
      sign = take_sign();
    } while (sign != 0);
    return within_limits(std::move(total));
  }

  void expect_end(std::string_view what) {
    if (!trim_blanks(rest_).empty()) expected(what);
  }

 private:
  Polynomial product(int nesting) {
    Polynomial result = power(nesting);
    while (take("*") || at("x") || at("X")) result = multiply(result, power(nesting));
    return result;
  }

  Polynomial power(int nesting) {
    Polynomial base = atom(nesting);
    if (!take("^") && !take("**")) return base;
    const mpz_class exponent = natural("an exponent");
    if (exponent > kMaxCoefficientBits) {
      reject(fmt::format("an exponent is above the limit of {}", kMaxCoefficientBits));
    }
    Polynomial result = {1};
    for (int bit = mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1; bit >= 0; --bit) {
      result = multiply(result, result);
      if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) result = multiply(result, base);
    }
    return result;
  }

  Polynomial atom(int nesting) {
    if (take("x") || take("X")) return {0, 1};
    if (!take("(")) return {natural("a number, x or '('")};
    Polynomial inner = sum(nesting + 1);
    if (!take(")")) expected("')'");
    return inner;
  }

  Polynomial multiply(const Polynomial& f, const Polynomial& g) const {
    Polynomial result(f.size() + g.size());
    for (std::size_t i = 0; i < f.size(); ++i) {
      for (std::size_t j = 0; j < g.size(); ++j) result[i + j] += f[i] * g[j];
    }
    return within_limits(std::move(result));
  }

  Polynomial within_limits(Polynomial f) const {
    drop_leading_zeros(f);
    if (std::ssize(f) > kMaxDegree + 1) {
      reject(fmt::format("the degree is above the limit of {}", kMaxDegree));
    }
    for (const mpz_class& coefficient : f) check_size(coefficient);
    return f;
  }

  void check_size(const mpz_class& number) const {
    if (mpz_sizeinbase(number.get_mpz_t(), 2) > kMaxCoefficientBits) {
      reject(fmt::format("a number is above the limit of {} bits", kMaxCoefficientBits));
    }
  }

  mpz_class natural(std::string_view what) {
    // Without a digit after it, "0x" is zero times x.
    const bool is_hexadecimal =
        (at("0x") || at("0X")) && rest_.find_first_of(kHexadecimalDigits, 2) == 2;
    if (is_hexadecimal) rest_.remove_prefix(2);
    const std::string digits(rest_.substr(
        0, rest_.find_first_not_of(is_hexadecimal ? kHexadecimalDigits : kDecimalDigits)));
    if (digits.empty()) expected(what);
    rest_.remove_prefix(digits.size());
    mpz_class number(digits, is_hexadecimal ? 16 : 10);
    check_size(number);
    return number;
  }

  /// 1, -1, or 0 if there is none. It takes the typeset minus of text copied from a paper too.
  int take_sign() {
    if (take("+")) return 1;
    return take("-") || take("\xe2\x88\x92") ? -1 : 0;
  }

  bool at(std::string_view token) {
    rest_ = trim_blanks(rest_);
    return rest_.starts_with(token);
  }

  bool take(std::string_view token) {
    if (!at(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string_view found = trim_blanks(rest_);
    reject(fmt::format("expected {}, but found {}", what,
                       found.empty() ? "the end of the line" : quote_excerpt(found)));
  }

  [[noreturn]] void reject(std::string_view cause) const { reject_at(file_, rest_, cause); }

  const TextFile& file_;
  std::string_view rest_;
};

}  // namespace

std::string_view trim_blanks(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

mpz_class parse_integer(const TextFile& file, std::string_view value) {
  ValueParser parser(file, value);
  mpz_class number = parser.integer();
  parser.expect_end("only an integer");
  return number;
}

std::uint64_t parse_bound(const TextFile& file, std::string_view value) {
  constexpr double kFirstInexact = 0x1p53;
  const char* const end = value.data() + value.size();
  double bound = -1;
  const bool is_number = std::from_chars(value.data(), end, bound).ptr == end;
  if (!is_number || bound < 0 || bound >= kFirstInexact || bound != std::floor(bound)) {
    reject_at(
        file, value,
        fmt::format("a bound must be a whole number below 2^53, not {}", quote_excerpt(value)));
  }
  return static_cast<std::uint64_t>(bound);
}

Polynomial parse_list_or_expression(const TextFile& file, std::string_view value) {
  ValueParser parser(file, value);
  const bool is_list = value.find(',') != std::string_view::npos;
  Polynomial f = is_list ? parser.list() : parser.sum(0);
  parser.expect_end(is_list ? "a comma" : "'+', '-' or '*'");
  return f;
}

}  // namespace mohs::cofactor
