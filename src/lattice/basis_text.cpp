#include "src/lattice/basis_text.hpp"

#include "src/lattice/basis_entries.hpp"
#include "src/lattice/basis_layout.hpp"
#include "src/lattice/basis_tokens.hpp"
#include "src/lattice/numeral.hpp"

namespace mohs::lattice {
namespace {

/// Skips a leading "B =", "B :=" or PARI's "%1 =". Excel's "sep=;" goes the same way, leaving a
/// line with no entries.
void skip_assignment(Tokenizer& tokens) {
  if (!tokens.at(TokenKind::kWord) || Numeral::scan(tokens.peek().text)) return;
  Tokenizer ahead = tokens;
  ahead.take();
  if (ahead.peek().text == ":") ahead.take();
  if (ahead.take_if(TokenKind::kEquals)) tokens = ahead;
}

}  // namespace

Basis parse_basis(const TextFile& file) {
  Tokenizer tokens(file.text);
  EntryTable table(file);
  skip_assignment(tokens);
  if (starts_bracketed_matrix(tokens)) {
    read_bracketed_matrix(file, tokens, table);
  } else {
    read_plain_matrix(file, tokens, table);
  }
  if (table.row_count() == 0) reject_line(file, 1, "the input is empty: it holds no matrix");
  return table.to_basis();
}

Basis read_basis(const std::string& path) { return parse_basis(read_text(path, kMaxTextBytes)); }

std::optional<mpz_class> parse_exact_integer(std::string_view text) {
  const std::optional<Numeral> numeral = Numeral::scan(text);
  if (!numeral || !numeral->is_integer() || numeral->digit_count() > kMaxEntryDigits) {
    return std::nullopt;
  }
  return numeral->value();
}

Basis transposed(const Basis& basis) {
  Basis columns(basis.empty() ? 0 : basis.front().size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    columns[j].reserve(basis.size());
    for (const Vector& row : basis) columns[j].push_back(row[j]);
  }
  return columns;
}

std::string format_vector(const Vector& vector) {
  std::string text = "[";
  for (const mpz_class& entry : vector) {
    if (text.size() > 1) text += ' ';
    text += entry.get_str();
  }
  text += ']';
  return text;
}

std::string format_basis(const Basis& basis) {
  std::string text = "[";
  for (const Vector& row : basis) {
    text += format_vector(row);
    text += '\n';
  }
  text += "]\n";
  return text;
}

}  // namespace mohs::lattice
