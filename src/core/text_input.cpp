#include "src/core/text_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "mohs/core/errors.hpp"
#include "src/core/file_bytes.hpp"

namespace mohs {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kUtf16LittleEndianMark = "\xFF\xFE";
constexpr std::string_view kUtf16BigEndianMark = "\xFE\xFF";
constexpr char kDosEndOfFile = '\x1A';
constexpr std::size_t kMaxExcerptLength = 30;

bool is_control(unsigned char byte) { return byte < 0x20 || byte == 0x7F; }

/// Escape is allowed so that a capture of a coloured terminal gets the parser's precise message.
bool is_binary(unsigned char byte) {
  return byte < '\t' || (byte > '\r' && byte < 0x20 && byte != 0x1B);
}

std::string escaped(unsigned char byte) { return fmt::format("\\x{:02x}", byte); }

std::string display_name(const std::string& path) {
  if (path == "-") return "standard input";
  std::string name;
  for (const char byte : path) name += is_control(byte) ? escaped(byte) : std::string(1, byte);
  return name;
}

void append_utf8(std::uint32_t code_point, std::string& text) {
  constexpr std::uint32_t kLeadBits[] = {0x00, 0xC0, 0xE0, 0xF0};
  const int continuations = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  text += static_cast<char>(kLeadBits[continuations] | (code_point >> (6 * continuations)));
  for (int i = continuations - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code_point >> (6 * i)) & 0x3F));
  }
}

/// `bytes` starts with a byte-order mark. Returns nothing if a character is incomplete.
std::optional<std::string> utf16_to_utf8(std::string_view bytes) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const std::size_t high = bytes.starts_with(kUtf16BigEndianMark) ? 0 : 1;
  const auto unit_at = [&](std::size_t offset) -> std::uint32_t {
    return static_cast<unsigned char>(bytes[offset + high]) << 8 |
           static_cast<unsigned char>(bytes[offset + 1 - high]);
  };
  const auto is_first_surrogate = [](std::uint32_t unit) { return (unit & 0xFC00) == 0xD800; };
  const auto is_second_surrogate = [](std::uint32_t unit) { return (unit & 0xFC00) == 0xDC00; };

  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t offset = 2; offset < bytes.size(); offset += 2) {
    std::uint32_t code_point = unit_at(offset);
    if (is_second_surrogate(code_point)) return std::nullopt;
    if (is_first_surrogate(code_point)) {
      offset += 2;
      if (offset == bytes.size() || !is_second_surrogate(unit_at(offset))) return std::nullopt;
      code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (unit_at(offset) & 0x3FF);
    }
    append_utf8(code_point, text);
  }
  return text;
}

void normalise_line_ends(std::string& text) {
  std::size_t kept = 0;
  bool after_return = false;
  for (const char byte : text) {
    if (byte != '\n' || !after_return) text[kept++] = byte == '\r' ? '\n' : byte;
    after_return = byte == '\r';
  }
  text.resize(kept);
}

}  // namespace

TextFile read_text(const std::string& path, std::size_t max_bytes) {
  if (path.empty()) throw InputError("the file name is empty");
  std::string name = display_name(path);
  std::string text = read_bytes(path, name, max_bytes);

  if (text.starts_with(kUtf16LittleEndianMark) || text.starts_with(kUtf16BigEndianMark)) {
    std::optional<std::string> converted = utf16_to_utf8(text);
    if (!converted) throw InputError(name + ": the UTF-16 text is cut short or damaged");
    text = std::move(*converted);
  }
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  if (text.ends_with(kDosEndOfFile)) text.pop_back();
  normalise_line_ends(text);

  TextFile file{std::move(name), std::move(text)};
  const auto binary = std::find_if(file.text.begin(), file.text.end(), is_binary);
  if (binary != file.text.end()) {
    reject_at(file, std::string_view(binary, binary + 1),
              fmt::format("binary data (byte {}); save the file as text, plain or gzipped",
                          escaped(*binary)));
  }
  return file;
}

void reject_line(const TextFile& file, std::size_t line, std::string_view cause) {
  throw InputError(fmt::format("{}:{}: {}", file.name, line, cause));
}

void reject_at(const TextFile& file, std::string_view place, std::string_view cause) {
  reject_line(file, 1 + std::count(file.text.data(), place.data(), '\n'), cause);
}

std::string quote_excerpt(std::string_view text) {
  std::string excerpt;
  for (const unsigned char byte : text) {
    if (excerpt.size() >= kMaxExcerptLength) return "'" + excerpt + "...'";
    excerpt += is_control(byte) || byte >= 0x80 ? escaped(byte) : std::string(1, byte);
  }
  return "'" + excerpt + "'";
}

}  // namespace mohs
