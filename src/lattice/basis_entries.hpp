#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "mohs/lattice/basis.hpp"
#include "src/core/text_input.hpp"

namespace mohs::lattice {

/// Collects a matrix's entries, whatever its layout, and throws InputError for one that is not
/// certainly an integer, for ragged rows, and at the limits in basis_text.hpp. Entries stay views
/// into the file until to_basis, so a refusal costs one pass over the text and no arithmetic.
class EntryTable {
 public:
  /// `file` must outlive the table.
  explicit EntryTable(const TextFile& file) : file_(file) {}

  /// Appends `word`, a view into the file, to the open row.
  void add(std::string_view word, bool in_brackets);

  /// Completes the open row, which must not be empty.
  void end_row();

  std::size_t row_count() const { return rows_.size(); }
  std::size_t open_row_length() const { return open_row_.size(); }

  Basis to_basis() const;

 private:
  [[noreturn]] void reject_non_number(std::string_view word) const;

  const TextFile& file_;
  std::vector<std::vector<std::string_view>> rows_;
  std::vector<std::string_view> open_row_;
  std::int64_t implied_zeros_ = 0;
};

}  // namespace mohs::lattice
