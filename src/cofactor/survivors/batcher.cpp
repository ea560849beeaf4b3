#include "src/cofactor/survivors/batcher.hpp"

#include <algorithm>

#include "src/cofactor/survivors/plain_line.hpp"

namespace mohs::cofactor {

Batcher::Batcher(const Bounds& bounds) : batch_(std::max(bounds[0].mfb, bounds[1].mfb)) {}

void Batcher::read(std::string_view& text, Place& place, std::size_t most_lines) {
  batch_.clear();
  lines_.clear();
  bad_lines_.clear();
  for (; !text.empty() && most_lines > 0; --most_lines) {
    ++place.lines;
    if (take_plain_line(text, place.header, batch_)) {
      lines_.push_back(place.lines);
      continue;
    }
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::string cause = is_header(line) ? parse_header(line, place.header)
                                        : parse_survivor(line, place.header, batch_);
    if (!cause.empty()) bad_lines_.push_back({place.lines, std::move(cause)});
    if (lines_.size() < batch_.size()) lines_.push_back(place.lines);
  }
}

}  // namespace mohs::cofactor
