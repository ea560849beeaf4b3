#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mohs::cli {

using Arguments = std::vector<std::string>;

struct OptionSpec {
  std::string name;   ///< As in "output,o", where the letter is optional.
  std::string value;  ///< What the help calls its value; empty for a switch.
  std::string help;
};

struct CommandSpec {
  std::string usage;  ///< What follows "mohs".
  std::string summary;
  std::vector<OptionSpec> options;
};

/// Thrown in place of running a command.
struct HelpRequest {
  std::string text;
};

/// A command's arguments, and behind them the lines of its --config file if it takes one. Every
/// failure is an InputError that names the option, or the file and line that set it.
class Options {
 public:
  /// Throws HelpRequest for --help.
  Options(const CommandSpec& spec, const Arguments& arguments);

  /// The arguments that are no options; in a config file, the values of `input`.
  const Arguments& operands() const { return operands_; }
  /// The only operand, which the usage calls `name`.
  const std::string& operand(std::string_view name) const;
  void refuse_operands() const;

  bool has(const std::string& name) const { return settings_.contains(name); }
  std::optional<std::string> text(const std::string& name) const;
  std::optional<std::uint64_t> integer(const std::string& name, std::uint64_t least,
                                       std::uint64_t most) const;
  /// In seconds; more than 0.
  std::optional<double> duration(const std::string& name) const;

  /// Says that the value of `name` is not what is `expected`.
  [[noreturn]] void reject(const std::string& name, std::string_view expected) const;

 private:
  struct Setting {
    std::string value;
    std::string origin;  ///< For messages: "--name", or "FILE:LINE: name".
  };

  void read_config(const CommandSpec& spec, const std::string& path);

  std::string usage_;
  std::map<std::string, Setting> settings_;
  Arguments operands_;
};

}  // namespace mohs::cli
