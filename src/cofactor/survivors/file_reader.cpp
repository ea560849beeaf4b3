#include "src/cofactor/survivors/file_reader.hpp"

#include <fmt/core.h>

#include <utility>

namespace mohs::cofactor {

FileReader::FileReader(const std::string& path, std::uint64_t file, std::uint64_t lines,
                       const std::function<bool()>& is_cancelled)
    : stream_(path, is_cancelled),
      is_cancelled_(is_cancelled),
      place_{file, 0, {}},
      first_line_(lines) {}

Excerpt FileReader::next() {
  Excerpt excerpt = read();
  while (place_.lines < first_line_ && !is_cancelled_()) {
    if (excerpt.ends_file) {
      throw InputError(fmt::format("{} has changed: it had at least {} lines, and now has {}",
                                   excerpt.name, first_line_, place_.lines));
    }
    excerpt = read();
  }
  excerpt.skip_to(first_line_);
  return excerpt;
}

Excerpt FileReader::read() {
  Excerpt excerpt{stream_.name(), place_, std::exchange(open_line_, {}), {}, false};
  std::string& text = excerpt.text;
  try {
    excerpt.ends_file = !stream_.append_to(text);
  } catch (const DamagedStream& damage) {
    // Its message starts with the file's name. What there is of the line cannot be trusted.
    excerpt.ending = {false, std::string(damage.what()).substr(excerpt.name.size() + 2), true};
    excerpt.ends_file = true;
    text.clear();
  }

  if (excerpt.ends_file) {
    end(excerpt);
  } else {
    if (is_in_long_line_) {
      const std::size_t end = text.find('\n');
      is_in_long_line_ = end == std::string::npos;
      text.erase(0, is_in_long_line_ ? end : end + 1);
    }
    // A line past the limit is refused whatever the rest of it is, or else it is a comment.
    if (text.size() - (text.rfind('\n') + 1) > kMaxLineBytes) {
      text += '\n';
      is_in_long_line_ = true;
    }
    const std::size_t whole = text.rfind('\n') + 1;
    open_line_ = text.substr(whole);
    text.resize(whole);
    if (whole > 1) {
      const std::string_view lines(text.data(), whole - 1);
      last_field_count_ = count_fields(lines.substr(lines.rfind('\n') + 1));
    }
  }
  place_.pass(text);
  return excerpt;
}

void FileReader::end(Excerpt& last) const {
  if (last.text.empty()) return;
  // It would pass for a bare pair. Any other cut leaves a bad line, or a divisor of the norm.
  if (count_fields(last.text) == 2 && last_field_count_ > 2) {
    last.ending.defect = "the last line is cut short: it has no cofactors and no line end";
    last.text.clear();
  } else {
    last.text += '\n';
    last.ending.lacked_line_end = true;
  }
}

}  // namespace mohs::cofactor
