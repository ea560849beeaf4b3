#include "src/lattice/basis_entries.hpp"

#include <fmt/format.h>

#include <cassert>
#include <optional>
#include <string>

#include "src/lattice/basis_text.hpp"
#include "src/lattice/numeral.hpp"

namespace mohs::lattice {
namespace {

bool is_ellipsis(std::string_view word) { return word == "..." || word == "\xE2\x80\xA6"; }

/// Whether the text from an "x" on continues as in Sage's "40 x 40 dense matrix over Integer Ring".
bool is_sage_summary(std::string_view rest) {
  const std::size_t after_size = rest.find_first_not_of(" 0123456789", 1);
  if (!rest.starts_with("x ") || after_size == std::string_view::npos) return false;
  rest.remove_prefix(after_size);
  return rest.starts_with("dense matrix") || rest.starts_with("sparse matrix");
}

}  // namespace

void EntryTable::add(std::string_view word, bool in_brackets) {
  const auto reject = [&](std::string_view cause) {
    reject_at(file_, word, fmt::format("{} {}", quote_excerpt(word), cause));
  };
  const std::optional<Numeral> numeral = Numeral::scan(word);
  if (!numeral) reject_non_number(word);
  if (!numeral->is_integer()) reject("is not an integer; scale the matrix to integers");
  if (numeral->digit_count() > kMaxEntryDigits) {
    reject(fmt::format("has more digits than the limit of {}", kMaxEntryDigits));
  }
  if (numeral->may_be_rounded(in_brackets)) {
    reject(
        "is a floating-point number that may have lost digits; write it out in full (in NumPy, "
        "save an integer or object array with fmt='%d')");
  }
  implied_zeros_ += numeral->implied_zeros();
  if (implied_zeros_ > kMaxImpliedZeros) {
    reject_at(file_, word,
              fmt::format("the exponents expand past the limit of {} digits", kMaxImpliedZeros));
  }
  if (rows_.size() == kMaxRows) {
    reject_at(file_, word, fmt::format("more rows than the limit of {}", kMaxRows));
  }
  if (open_row_.size() == kMaxColumns) {
    reject_at(file_, word, fmt::format("more columns than the limit of {}", kMaxColumns));
  }
  open_row_.push_back(word);
}

void EntryTable::end_row() {
  assert(!open_row_.empty());
  if (!rows_.empty() && open_row_.size() != rows_.front().size()) {
    reject_at(file_, open_row_.front(),
              fmt::format("row {} has {} {}, but row 1 has {}", rows_.size() + 1, open_row_.size(),
                          open_row_.size() == 1 ? "entry" : "entries", rows_.front().size()));
  }
  rows_.push_back(open_row_);
  open_row_.clear();
}

Basis EntryTable::to_basis() const {
  Basis basis;
  basis.reserve(rows_.size());
  for (const auto& words : rows_) {
    Vector& row = basis.emplace_back();
    row.reserve(words.size());
    for (const std::string_view word : words) row.push_back(Numeral::scan(word).value().value());
  }
  return basis;
}

void EntryTable::reject_non_number(std::string_view word) const {
  if (word.empty()) reject_at(file_, word, "empty field; write 0 for a zero entry");
  if (is_ellipsis(word)) {
    reject_at(file_, word,
              "'...' stands for entries that were not printed; in NumPy use print(a.tolist()) or "
              "savetxt(file, a, fmt='%d')");
  }
  if (is_sage_summary(std::string_view(file_.text).substr(word.data() - file_.text.data()))) {
    reject_at(file_, word,
              "this is Sage's summary of a matrix; use print(B.str()) for the entries");
  }
  const bool is_first = rows_.empty() && open_row_.empty();
  reject_at(file_, word,
            fmt::format("{} is not an integer{}", quote_excerpt(word),
                        is_first ? "; if this line is a title or header, start it with #" : ""));
}

}  // namespace mohs::lattice
