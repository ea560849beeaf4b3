#pragma once

#include "src/core/text_input.hpp"
#include "src/lattice/basis_entries.hpp"
#include "src/lattice/basis_tokens.hpp"

namespace mohs::lattice {

// The two families of layout. Each reader consumes all of `tokens`, which come from `file`, and
// either adds its rows to `table` or throws InputError.

/// Whether a bracket or a known constructor such as `matrix(` comes next.
bool starts_bracketed_matrix(const Tokenizer& tokens);

/// Rows that brackets delimit, as programs print them. Requires starts_bracketed_matrix.
void read_bracketed_matrix(const TextFile& file, Tokenizer& tokens, EntryTable& table);

/// Rows that lines delimit, as in CSV.
void read_plain_matrix(const TextFile& file, Tokenizer& tokens, EntryTable& table);

}  // namespace mohs::lattice
