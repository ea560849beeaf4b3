#include "src/core/text_stream.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <utility>

namespace mohs {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";
constexpr char kDosEndOfFile = '\x1A';

bool may_become_mark(std::string_view start) {
  return std::ranges::any_of(
      std::array{kUtf8Mark, kLittleEndianMark, kBigEndianMark},
      [&](std::string_view mark) { return start.size() < mark.size() && mark.starts_with(start); });
}

bool drop_mark(std::string& bytes, std::string_view mark) {
  if (!bytes.starts_with(mark)) return false;
  bytes.erase(0, mark.size());
  return true;
}

}  // namespace

TextStream::TextStream(const std::string& path, std::function<bool()> is_cancelled)
    : bytes_(path, std::move(is_cancelled)) {}

bool TextStream::append_to(std::string& text) {
  if (!knows_encoding_ && !find_encoding()) return false;
  const std::size_t start = text.size();
  while (text.size() == start) {
    if (!(utf16_ ? append_from_utf16(*utf16_, text) : append_utf8(text))) return false;
    withhold_end_of_file(text, start);
    normalise_line_ends(text, start);
  }
  return true;
}

/// False if cancelled.
bool TextStream::find_encoding() {
  while (may_become_mark(undecoded_)) {
    if (bytes_.append_to(undecoded_)) continue;
    if (!bytes_.has_ended()) return false;
    break;
  }
  if (drop_mark(undecoded_, kLittleEndianMark)) {
    utf16_.emplace(std::endian::little);
  } else if (drop_mark(undecoded_, kBigEndianMark)) {
    utf16_.emplace(std::endian::big);
  } else {
    drop_mark(undecoded_, kUtf8Mark);
  }
  knows_encoding_ = true;
  return true;
}

bool TextStream::append_utf8(std::string& text) {
  if (undecoded_.empty()) return bytes_.append_to(text);
  text += std::exchange(undecoded_, {});
  return true;
}

bool TextStream::append_from_utf16(Utf16Decoder& decoder, std::string& text) {
  const std::size_t start = text.size();
  while (true) {
    const bool is_sound = decoder.decode(undecoded_, text);
    if (text.size() > start) return true;
    if (is_sound && bytes_.append_to(undecoded_)) continue;
    if (is_sound && (undecoded_.empty() || !bytes_.has_ended())) return false;
    throw DamagedStream(name() + ": the UTF-16 text is cut short or damaged");
  }
}

/// Only the next piece can show that the byte was not the last of the input.
void TextStream::withhold_end_of_file(std::string& text, std::size_t start) {
  if (withholds_end_of_file_) text.insert(start, 1, kDosEndOfFile);
  withholds_end_of_file_ = text.back() == kDosEndOfFile;
  if (withholds_end_of_file_) text.pop_back();
}

/// A CR becomes LF at once, so that a line never waits for the byte after it.
void TextStream::normalise_line_ends(std::string& text, std::size_t start) {
  std::size_t kept = start;
  for (std::size_t next = start; next < text.size();) {
    if (std::exchange(is_after_return_, false) && text[next] == '\n') ++next;
    const std::size_t stop = std::min(text.find('\r', next), text.size());
    if (kept != next) std::memmove(text.data() + kept, text.data() + next, stop - next);
    kept += stop - next;
    is_after_return_ = stop < text.size();
    if (is_after_return_) text[kept++] = '\n';
    next = stop + 1;
  }
  text.resize(kept);
}

}  // namespace mohs
