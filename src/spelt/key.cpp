#include "src/spelt/key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "mohs/core/errors.hpp"

namespace mohs::spelt {

std::optional<Bytes> parse_hex(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](unsigned char c) { return std::isspace(c) != 0 || c == ':'; });
  if (digits.starts_with("0x") || digits.starts_with("0X")) digits.erase(0, 2);
  const auto is_digit = [](unsigned char c) { return std::isxdigit(c) != 0; };
  if (digits.size() % 2 != 0 || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  Bytes bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  }
  return bytes;
}

std::string format_hex(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

KeyBlock key_block(std::string_view key, std::string_view iv) {
  if (key.size() < 16 || key.size() > 32) {
    throw InputError(fmt::format("the key must have 16 to 32 bytes, not {}", key.size()));
  }
  if (iv.size() < 8 || iv.size() > 16) {
    throw InputError(fmt::format("the IV must have 8 to 16 bytes, not {}", iv.size()));
  }
  KeyBlock block{};
  std::ranges::copy(std::string_view("mohs spelt key"), block.bytes);
  block.bytes[14] = static_cast<std::uint8_t>(key.size());
  block.bytes[15] = static_cast<std::uint8_t>(iv.size());
  std::ranges::copy(key, block.bytes + 16);
  std::ranges::copy(iv, block.bytes + 48);
  return block;
}

std::string check_value(const KeyBlock& key) {
  // Without an index the input is shorter than any segment's, so it reveals none of their states.
  Shake256 shake;
  for (const std::uint8_t byte : key.bytes) shake.absorb(byte);
  Bytes check(8, '\0');
  for (char& byte : check) byte = static_cast<char>(shake.squeeze());
  return format_hex(check);
}

}  // namespace mohs::spelt
