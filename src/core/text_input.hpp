#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mohs {

struct TextFile {
  std::string name;  ///< For messages: the path, or "standard input".
  std::string text;  ///< Lines end in LF, except perhaps the last. No byte-order mark.
};

/// All that a TextStream gives for `path`. Throws InputError if the file is unreadable, damaged,
/// binary, or over `max_bytes` once decompressed; reading stops there.
TextFile read_text(const std::string& path, std::size_t max_bytes);

/// Throws InputError with the message "NAME:LINE: cause". Lines count from 1.
[[noreturn]] void reject_line(const TextFile& file, std::size_t line, std::string_view cause);

/// Like reject_line, for the line on which `place`, a view into `file.text`, begins. Lines are
/// counted only here, so that parsers need not track them.
[[noreturn]] void reject_at(const TextFile& file, std::string_view place, std::string_view cause);

/// The start of a user's text in single quotes, short and safe to print in a one-line message.
/// Bytes outside printable ASCII appear as \xNN, which also exposes invisible characters.
std::string quote_excerpt(std::string_view text);

}  // namespace mohs
