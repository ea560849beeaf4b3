#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "src/core/byte_stream.hpp"
#include "src/core/utf16.hpp"

namespace mohs {

/// A text of any length, piece by piece. Gzip is recognised by content and undone, UTF-16 with a
/// byte-order mark becomes UTF-8, CRLF and CR become LF, and the byte-order mark and a final DOS
/// end-of-file byte are dropped. Binary bytes pass unnoticed.
///
/// Plain text is read straight into the caller's string, and scanned once for a CR.
class TextStream {
 public:
  /// "-" is standard input. Throws InputError if it cannot be opened. Does not wait for a FIFO's
  /// writer. `is_cancelled` is asked about every 50 ms, but only while append_to() waits for input.
  explicit TextStream(const std::string& path, std::function<bool()> is_cancelled = {});

  /// For messages: the path, or "standard input".
  const std::string& name() const { return bytes_.name(); }

  /// Appends the next piece: from a file about 256 KiB, from a pipe what has arrived, and at least
  /// one byte. It may end in mid-line. False once the input has ended, or if cancelled.
  ///
  /// Throws DamagedStream for broken gzip or UTF-16, once all text before the damage has been
  /// handed over, and InputError if reading fails. `text` is then unchanged.
  bool append_to(std::string& text);

  /// The input consumed so far, as it is after decompression and before any other change.
  std::size_t bytes_read() const { return bytes_.size(); }

 private:
  bool find_encoding();
  bool append_utf8(std::string& text);
  bool append_from_utf16(Utf16Decoder& decoder, std::string& text);
  void withhold_end_of_file(std::string& text, std::size_t start);
  void normalise_line_ends(std::string& text, std::size_t start);

  ByteStream bytes_;
  bool knows_encoding_ = false;
  std::string undecoded_;
  std::optional<Utf16Decoder> utf16_;
  bool withholds_end_of_file_ = false;
  bool is_after_return_ = false;
};

}  // namespace mohs
