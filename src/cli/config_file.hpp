#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mohs::cli {

struct ConfigLine {
  std::string name;
  std::string value;  ///< Empty if the line has only a name.
  std::string place;  ///< "FILE:LINE".

  /// Throws InputError: "FILE:LINE: 'name' complaint".
  [[noreturn]] void reject(std::string_view complaint) const;

  /// true for no value, and for true, yes, on and 1; false for their opposites.
  bool switch_value() const;
};

/// Reads lines of the form "name = value", "name: value" or "--name value". A value may be quoted.
/// A # at the start of a line or after a blank begins a comment. Throws InputError if a line is
/// malformed or a name other than `input` is repeated.
std::vector<ConfigLine> read_config_file(const std::string& path);

}  // namespace mohs::cli
