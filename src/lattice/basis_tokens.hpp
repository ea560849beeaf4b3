#pragma once

#include <cstddef>
#include <string_view>

namespace mohs::lattice {

enum class TokenKind { kWord, kOpen, kClose, kComma, kSemicolon, kEquals, kEnd };

struct Token {
  TokenKind kind = TokenKind::kEnd;
  /// A view into the text, which also gives the token's position. A word has lost its quotes or its
  /// wrapper, as in np.int64(5). The end is an empty view just after the last token.
  std::string_view text;
  bool after_line_break = false;
  bool after_tab = false;
};

/// Splits a matrix's text into words and punctuation, dropping blanks and comments. It accepts any
/// bytes. The text must outlive it and its tokens.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text);

  const Token& peek() const { return next_; }
  bool at(TokenKind kind) const { return next_.kind == kind; }

  /// The token after peek().
  Token peek_second() const;

  /// At the end of the text this keeps returning the end.
  Token take();

  /// Takes the next token only if it is of this kind.
  bool take_if(TokenKind kind);

 private:
  void skip_blanks_and_comments();
  std::string_view cut(std::size_t length);
  std::string_view cut_word();

  std::string_view rest_;
  Token next_;
};

}  // namespace mohs::lattice
