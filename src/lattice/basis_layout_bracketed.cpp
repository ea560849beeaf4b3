// The grammar, where [ ] stands for any kind of bracket. Its depth is fixed, so nothing recurses.
//
//   matrix  = body | NAME "(" (RING ",")? (body | ENTRY) ("," "dtype" "=" WORD)? ")"
//   body    = "[" rows "]"                         fplll, NumPy, Python, Mathematica
//           | "[" entries (";" entries)* "]"       PARI
//           | rows                                 Sage, fpylll, PARI's pretty print
//   rows    = ("[" entries "]" ","?)+
//   entries = ENTRY+ | ENTRY ("," ENTRY)* ","?

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "src/lattice/basis_layout.hpp"

namespace mohs::lattice {
namespace {

using enum TokenKind;

/// Only functions that keep their argument as it is; `diagonal_matrix([2, 3])` is not one row.
constexpr std::string_view kConstructors[] = {
    "matrix",   "Matrix",      "Mat",       "array",
    "np.array", "numpy.array", "np.matrix", "IntegerMatrix.from_matrix"};

char closer_of(char opener) {
  if (opener == '(') return ')';
  return opener == '[' ? ']' : '}';
}

/// Sage's line between the blocks of a block matrix, such as ---+---.
bool is_block_rule(const Token& token) {
  return token.kind == kWord && token.text.size() > 1 &&
         token.text.find_first_not_of("-+") == std::string_view::npos;
}

class BracketedReader {
 public:
  BracketedReader(const TextFile& file, Tokenizer& tokens, EntryTable& table)
      : file_(file), tokens_(tokens), table_(table) {}

  void read() {
    if (tokens_.at(kWord)) {
      read_constructor();
    } else {
      read_body();
    }
    tokens_.take_if(kSemicolon);
    if (tokens_.at(kClose)) reject_next("closes a bracket that was never opened");
    if (!tokens_.at(kEnd)) {
      reject_next(
          "starts data after the end of the matrix; if that is a CVP target or a second matrix, "
          "remove it");
    }
  }

 private:
  void read_constructor() {
    const Token name = tokens_.take();
    const Token open = tokens_.take();
    if (tokens_.peek().text == "ZZ" || tokens_.peek().text == "QQ") {
      tokens_.take();
      tokens_.take_if(kComma);
    }
    if (tokens_.at(kOpen)) {
      read_body();
    } else if (name.text == "Mat" && tokens_.at(kWord)) {
      table_.add(tokens_.take().text, /*in_brackets=*/true);
      table_.end_row();
    } else if (tokens_.at(kWord)) {
      reject_next("is not understood here; give only the list of rows, as in matrix(ZZ, [[1, 2]])");
    }
    tokens_.take_if(kComma);
    if (tokens_.peek().text == "dtype") {
      tokens_.take();
      tokens_.take_if(kEquals);
      tokens_.take_if(kWord);
    }
    close(open);
  }

  void read_body() {
    if (tokens_.peek_second().kind == kOpen) {
      const Token open = tokens_.take();
      while (tokens_.at(kOpen)) {
        read_row();
        if (!tokens_.take_if(kComma)) tokens_.take_if(kSemicolon);
      }
      close(open);
    } else {
      read_unnested_body();
    }
  }

  /// One bracket of rows that semicolons separate, or a run of brackets that are one row each.
  void read_unnested_body() {
    const Token open = tokens_.take();
    read_entries();
    if (tokens_.at(kSemicolon)) {
      while (tokens_.take_if(kSemicolon) && !tokens_.at(kClose)) {
        end_row();
        read_entries();
      }
      close(open);
      end_row();
    } else {
      close(open);
      end_row();
      tokens_.take_if(kComma);
      while (tokens_.at(kOpen) && tokens_.peek().text == open.text) {
        // A second bracketed row shows that line breaks do not end rows.
        read_row();
        bare_line_break_.reset();
        tokens_.take_if(kComma);
      }
    }
    // MATLAB ends a row at such a break, while NumPy and fplll carry on with it.
    if (bare_line_break_) {
      reject_at(file_, *bare_line_break_,
                "ambiguous line break: it may or may not start a row; give each row its own "
                "brackets, as in [[1 2] [3 4]]");
    }
  }

  void read_row() {
    const Token open = tokens_.take();
    if (is_block_rule(tokens_.peek())) {
      tokens_.take();
      close(open);
      return;
    }
    read_entries();
    close(open);
    end_row();
  }

  void read_entries() {
    row_start_ = tokens_.peek().text;
    bool uses_commas = false;
    bool uses_blanks = false;
    while (tokens_.at(kWord)) {
      const Token entry = tokens_.take();
      table_.add(entry.text, /*in_brackets=*/true);
      if (uses_commas && uses_blanks) {
        reject_at(file_, entry.text,
                  "ambiguous row: it mixes commas and blanks; use one separator, and no decimal "
                  "commas or thousands separators");
      }
      if (tokens_.take_if(kComma)) {
        uses_commas = true;
      } else if (tokens_.at(kWord)) {
        uses_blanks = true;
        if (tokens_.peek().after_line_break && !bare_line_break_) {
          bare_line_break_ = tokens_.peek().text;
        }
      }
    }
    if (tokens_.at(kComma)) {
      reject_at(file_, tokens_.peek().text, "empty field; write 0 for a zero entry");
    }
    if (tokens_.at(kOpen)) {
      reject_next(
          "opens a bracket inside a row: one was not closed, or they are nested too deeply");
    }
  }

  void end_row() {
    if (table_.open_row_length() == 0) reject_at(file_, row_start_, "a row has no entries");
    table_.end_row();
  }

  void close(const Token& open) {
    const char closer = closer_of(open.text.front());
    if (tokens_.at(kEnd)) {
      reject_at(file_, tokens_.peek().text,
                fmt::format("the input ends before a closing '{}'; is it truncated?", closer));
    }
    // NumPy elides whole rows too. The table refuses the mark, and says how to avoid it.
    if (tokens_.peek().text == "...") table_.add(tokens_.peek().text, /*in_brackets=*/true);
    if (!tokens_.at(kClose) || tokens_.peek().text.front() != closer) {
      reject_next(fmt::format("found where '{}' should close '{}'", closer, open.text));
    }
    tokens_.take();
  }

  [[noreturn]] void reject_next(std::string_view cause) const {
    const std::string_view text = tokens_.peek().text;
    reject_at(file_, text, fmt::format("{} {}", quote_excerpt(text), cause));
  }

  const TextFile& file_;
  Tokenizer& tokens_;
  EntryTable& table_;
  std::string_view row_start_;
  /// The first entry that only a line break separates from the one before.
  std::optional<std::string_view> bare_line_break_;
};

}  // namespace

bool starts_bracketed_matrix(const Tokenizer& tokens) {
  if (tokens.at(kOpen)) return true;
  return std::ranges::count(kConstructors, tokens.peek().text) > 0 &&
         tokens.peek_second().kind == kOpen;
}

void read_bracketed_matrix(const TextFile& file, Tokenizer& tokens, EntryTable& table) {
  BracketedReader(file, tokens, table).read();
}

}  // namespace mohs::lattice
