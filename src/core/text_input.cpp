#include "src/core/text_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mohs/core/errors.hpp"
#include "src/core/escape.hpp"
#include "src/core/text_stream.hpp"

namespace mohs {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::size_t kMaxExcerptLength = 30;

/// Escape is allowed so that a capture of a coloured terminal gets the parser's precise message.
bool is_binary(unsigned char byte) {
  return byte < '\t' || (byte > '\r' && byte < 0x20 && byte != 0x1B);
}

std::string describe_size(std::size_t bytes) {
  return bytes % kMebibyte == 0 ? fmt::format("{} MiB", bytes / kMebibyte)
                                : fmt::format("{} bytes", bytes);
}

}  // namespace

TextFile read_text(const std::string& path, std::size_t max_bytes) {
  TextStream stream(path);
  TextFile file{stream.name(), {}};
  while (stream.append_to(file.text) && stream.bytes_read() <= max_bytes) continue;
  if (stream.bytes_read() > max_bytes) {
    throw InputError(fmt::format("{}: the content is larger than the limit of {}", file.name,
                                 describe_size(max_bytes)));
  }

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
