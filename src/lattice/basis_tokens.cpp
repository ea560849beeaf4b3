#include "src/lattice/basis_tokens.hpp"

#include <algorithm>
#include <span>

namespace mohs::lattice {
namespace {

/// Sage draws bars between the blocks of a block matrix.
constexpr std::string_view kAsciiBlanks = " \t\n\r\f\v|";

/// No-break (in UTF-8 and in Latin-1), en, em, figure, thin, narrow no-break and ideographic
/// spaces. Zero-width ones are left out: they could split a number without showing it.
constexpr std::string_view kWideBlanks[] = {"\xC2\xA0",     "\xA0",         "\xE2\x80\x82",
                                            "\xE2\x80\x83", "\xE2\x80\x87", "\xE2\x80\x89",
                                            "\xE2\x80\xAF", "\xE3\x80\x80"};

/// Failed spreadsheet cells. Read as a comment, one in the first column would drop its row.
constexpr std::string_view kCellErrors[] = {"#N/A",   "#REF!",   "#NUM!",
                                            "#NAME?", "#DIV/0!", "#VALUE!"};

/// What Python prints around the elements of a list of NumPy or gmpy2 integers.
constexpr std::string_view kIntegerWrappers[] = {"np.int64(", "np.int32(", "mpz("};

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// The length of the first of `prefixes` that `text` starts with, or 0.
std::size_t prefix_length(std::string_view text, std::span<const std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) return prefix.size();
  }
  return 0;
}

std::size_t blank_length(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) >= 0x80) return prefix_length(text, kWideBlanks);
  return std::ranges::find(kAsciiBlanks, text.front()) != kAsciiBlanks.end() ? 1 : 0;
}

bool starts_comment(std::string_view text) {
  if (text.front() == '#') return prefix_length(text, kCellErrors) == 0;
  return text.starts_with("//") || text.starts_with("\\\\");
}

TokenKind kind_of(char byte) {
  switch (byte) {
    case '[':
    case '(':
    case '{':
      return TokenKind::kOpen;
    case ']':
    case ')':
    case '}':
      return TokenKind::kClose;
    case ',':
      return TokenKind::kComma;
    case ';':
      return TokenKind::kSemicolon;
    case '=':
      return TokenKind::kEquals;
    default:
      return TokenKind::kWord;
  }
}

bool ends_word(std::string_view rest) {
  if (rest.empty()) return true;
  if (is_digit(rest.front())) return false;
  // 7//2 is a division. It stays one word, to be refused, rather than become 7 and a comment.
  if (rest.starts_with("//") && rest.size() > 2 && is_digit(rest[2])) return false;
  return kind_of(rest.front()) != TokenKind::kWord || blank_length(rest) > 0 ||
         starts_comment(rest);
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

Tokenizer::Tokenizer(std::string_view text) : rest_(text) { take(); }

Token Tokenizer::peek_second() const {
  Tokenizer ahead = *this;
  ahead.take();
  return ahead.peek();
}

Token Tokenizer::take() {
  const Token taken = next_;
  next_ = Token{.text = rest_.substr(0, 0)};
  skip_blanks_and_comments();
  if (!rest_.empty()) {
    next_.kind = kind_of(rest_.front());
    next_.text = at(TokenKind::kWord) ? cut_word() : cut(1);
  }
  return taken;
}

bool Tokenizer::take_if(TokenKind kind) {
  if (!at(kind)) return false;
  take();
  return true;
}

void Tokenizer::skip_blanks_and_comments() {
  while (!rest_.empty()) {
    const std::size_t length = starts_comment(rest_) ? rest_.find('\n') : blank_length(rest_);
    if (length == 0) return;
    next_.after_line_break |= rest_.front() == '\n';
    next_.after_tab |= rest_.front() == '\t';
    cut(length);
  }
}

std::string_view Tokenizer::cut(std::size_t length) {
  const std::string_view head = rest_.substr(0, length);
  rest_.remove_prefix(head.size());
  return head;
}

std::string_view Tokenizer::cut_word() {
  const bool quoted = rest_.front() == '"' || rest_.front() == '\'';
  const std::size_t opening = quoted ? 1 : prefix_length(rest_, kIntegerWrappers);
  if (opening > 0) {
    const std::size_t closing = rest_.find(quoted ? rest_.front() : ')', opening);
    if (closing != std::string_view::npos && ends_word(rest_.substr(closing + 1))) {
      return trimmed(cut(closing + 1).substr(opening, closing - opening));
    }
  }
  std::size_t length = 1;
  while (!ends_word(rest_.substr(length))) ++length;
  return cut(length);
}

}  // namespace mohs::lattice
