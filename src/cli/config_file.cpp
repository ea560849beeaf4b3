#include "src/cli/config_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

#include "mohs/core/errors.hpp"
#include "src/core/text_input.hpp"

namespace mohs::cli {
namespace {

constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20;
constexpr std::string_view kBlanks = " \t";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

bool is_blank_or_comment(std::string_view text) {
  return trimmed(text).empty() || trimmed(text).front() == '#';
}

std::string value_of(std::string_view text, const ConfigLine& line) {
  if (is_blank_or_comment(text)) return {};
  text = trimmed(text);
  if (text.front() != '"' && text.front() != '\'') {
    return std::string(trimmed(text.substr(0, std::min(text.find(" #"), text.find("\t#")))));
  }
  const std::size_t close = text.find(text.front(), 1);
  if (close == std::string_view::npos || !is_blank_or_comment(text.substr(close + 1))) {
    line.reject("has a value whose quotes do not enclose it");
  }
  return std::string(text.substr(1, close - 1));
}

}  // namespace

void ConfigLine::reject(std::string_view complaint) const {
  throw InputError(fmt::format("{}: {} {}", place, quote_excerpt(name), complaint));
}

bool ConfigLine::switch_value() const {
  std::string word = value;
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word.empty() || word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  reject("must be true or false");
}

std::vector<ConfigLine> read_config_file(const std::string& path) {
  const TextFile file = read_text(path, kMaxConfigBytes);
  std::vector<ConfigLine> lines;
  std::set<std::string> names;
  std::istringstream stream(file.text);
  std::size_t number = 0;
  for (std::string whole; std::getline(stream, whole);) {
    ++number;
    if (is_blank_or_comment(whole)) continue;
    std::string_view text = trimmed(whole);
    if (text.starts_with("--")) text.remove_prefix(2);
    const std::size_t length = std::min(text.find_first_of("=: \t"), text.size());

    ConfigLine line{
        std::string(text.substr(0, length)), {}, fmt::format("{}:{}", file.name, number)};
    std::ranges::replace(line.name, '_', '-');
    text = trimmed(text.substr(length));
    if (text.starts_with('=') || text.starts_with(':')) text.remove_prefix(1);
    line.value = value_of(text, line);
    if (line.name != "input" && !names.insert(line.name).second) line.reject("is set twice");
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace mohs::cli
