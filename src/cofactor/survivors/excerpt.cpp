#include "src/cofactor/survivors/excerpt.hpp"

#include <utility>

namespace mohs::cofactor {

void Place::pass(std::string_view text) {
  // A byte-wide sum is what lets the compiler count a whole vector in one step.
  constexpr std::size_t kRun = 128;
  std::size_t at = 0;
  for (; at + kRun <= text.size(); at += kRun) {
    std::uint8_t ends = 0;
    for (std::size_t i = 0; i < kRun; ++i) ends += text[at + i] == '\n' ? 1 : 0;
    lines += ends;
  }
  for (; at < text.size(); ++at) lines += text[at] == '\n' ? 1 : 0;
  follow_headers(text, header);
}

Excerpt Excerpt::split_off(std::size_t bytes) {
  const std::size_t length = bytes < text.size() ? text.find('\n', bytes - 1) + 1 : text.size();
  if (length == text.size()) return std::exchange(*this, {});
  Excerpt head{name, start, text.substr(0, length), {}, false};
  start.pass(head.text);
  text.erase(0, length);
  return head;
}

void Excerpt::skip_to(std::uint64_t lines) {
  std::size_t length = 0;
  for (std::uint64_t line = start.lines; line < lines && length < text.size(); ++line) {
    length = text.find('\n', length) + 1;
  }
  start.pass(std::string_view(text).substr(0, length));
  text.erase(0, length);
}

}  // namespace mohs::cofactor
