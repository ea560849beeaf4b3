// A line is a row, with one kind of separator between its entries. Mixtures are refused, since they
// are how decimal commas and thousands separators look: "1,5;2,5", "1,000 2,000", "1 000;2 000".
// The exception is a matrix typed on a single line, "1 2; 3 4", where semicolons end rows.

#include <fmt/format.h>

#include <string_view>

#include "src/lattice/basis_layout.hpp"

namespace mohs::lattice {
namespace {

using enum TokenKind;

/// The kinds of separator that stand between the entries of one line.
struct Separators {
  bool commas = false;
  bool semicolons = false;
  bool tabs = false;
  bool spaces = false;
  /// Whether exactly three characters follow every gap of spaces, as in "1 234 567".
  bool spaces_group_thousands = true;

  bool blanks() const { return tabs || spaces; }
  bool may_group_digits() const { return spaces && spaces_group_thousands; }
};

/// Tokenizes from the first line break on, so that one enormous line is not tokenized twice.
bool is_single_line(const TextFile& file, const Token& first) {
  const std::string_view text = file.text;
  const std::size_t line_end = text.find('\n', first.text.data() - text.data());
  return line_end == std::string_view::npos || Tokenizer(text.substr(line_end)).at(kEnd);
}

class PlainReader {
 public:
  PlainReader(const TextFile& file, Tokenizer& tokens, EntryTable& table)
      : file_(file),
        tokens_(tokens),
        table_(table),
        is_single_line_(is_single_line(file, tokens.peek())) {}

  void read() {
    while (!tokens_.at(kEnd)) read_line();
  }

 private:
  /// Trailing separators are dropped, and so are lines of nothing else: spreadsheets pad with both.
  void read_line() {
    const std::string_view start = tokens_.peek().text;
    Separators used;
    Token delimiter;
    int delimiter_count = 0;
    bool has_entries = false;
    do {
      const Token token = tokens_.take();
      if (token.kind == kComma || token.kind == kSemicolon) {
        delimiter = token;
        ++delimiter_count;
        continue;
      }
      if (token.kind != kWord) reject_punctuation(token);
      if (delimiter_count > (has_entries ? 1 : 0)) {
        reject_at(file_, token.text, "empty field; write 0 for a zero entry");
      }
      if (has_entries) separate(delimiter_count == 0 ? kWord : delimiter.kind, token, used);
      table_.add(token.text, /*in_brackets=*/false);
      has_entries = true;
      delimiter_count = 0;
    } while (!tokens_.at(kEnd) && !tokens_.peek().after_line_break);

    if (!has_entries) return;
    check_separators(used, start);
    table_.end_row();
  }

  /// Notes what precedes `entry`: a comma, a semicolon, or (kWord) nothing but blanks.
  void separate(TokenKind delimiter, const Token& entry, Separators& used) {
    if (delimiter == kComma) {
      used.commas = true;
    } else if (delimiter == kSemicolon) {
      if (is_single_line_ && used.blanks() && !used.commas) table_.end_row();
      used.semicolons = true;
    } else if (entry.after_tab) {
      used.tabs = true;
    } else {
      used.spaces = true;
      used.spaces_group_thousands &= entry.text.size() == 3 && entry.text.front() != '-';
    }
  }

  void check_separators(const Separators& used, std::string_view line) const {
    if (is_single_line_ && used.semicolons) {
      if (table_.row_count() > 0 && !used.commas && !used.may_group_digits()) return;
      reject_at(file_, line,
                "ambiguous ';': it may separate rows or entries; use brackets, as in [1,2;3,4] "
                "for two rows or [1,2] for one");
    }
    if (used.commas + used.semicolons + used.blanks() > 1 ||
        (used.tabs && used.may_group_digits())) {
      reject_at(file_, line,
                "ambiguous row: it mixes separators; use one kind, and no decimal commas or "
                "thousands separators");
    }
  }

  [[noreturn]] void reject_punctuation(const Token& token) const {
    const bool follows_matrix =
        token.kind == kOpen && table_.row_count() > 0 && table_.open_row_length() == 0;
    reject_at(file_, token.text,
              fmt::format("unexpected '{}' in a matrix that began without brackets{}", token.text,
                          follows_matrix ? "; if a CVP target or a line of sizes is present, "
                                           "remove it"
                                         : ""));
  }

  const TextFile& file_;
  Tokenizer& tokens_;
  EntryTable& table_;
  bool is_single_line_;
};

}  // namespace

void read_plain_matrix(const TextFile& file, Tokenizer& tokens, EntryTable& table) {
  PlainReader(file, tokens, table).read();
}

}  // namespace mohs::lattice
