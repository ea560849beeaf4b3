#include "src/cofactor/survivors/excerpt.hpp"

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

}  // namespace mohs::cofactor
