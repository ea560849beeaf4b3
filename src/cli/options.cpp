#include "src/cli/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <sstream>

#include "mohs/core/errors.hpp"
#include "src/cli/config_file.hpp"
#include "src/core/text_input.hpp"
#include "src/core/time.hpp"

namespace mohs::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(const CommandSpec& spec) {
  po::options_description description("options", 100);
  for (const OptionSpec& option : spec.options) {
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.value),
                                option.help.c_str());
    }
  }
  description.add_options()("help,h", "show this text");
  return description;
}

std::vector<po::option> split(const po::options_description& description,
                              const Arguments& arguments) {
  // An abbreviation that works today would break on the day that another option shares it.
  constexpr int kStyle =
      po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(arguments).options(description).style(kStyle).run().options;
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

}  // namespace

Options::Options(const CommandSpec& spec, const Arguments& arguments) : usage_(spec.usage) {
  const po::options_description description = describe(spec);
  for (const po::option& option : split(description, arguments)) {
    const std::string& name = option.string_key;
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (name.empty()) {
      operands_.push_back(value);
    } else if (!settings_.emplace(name, Setting{value, "--" + name}).second) {
      throw InputError("--" + name + " is given twice");
    } else if (!option.value.empty() && (value.empty() || value.starts_with("--"))) {
      throw InputError("--" + name + " needs a value");
    }
  }
  if (has("help")) {
    std::ostringstream help;
    help << "usage: mohs " << spec.usage << "\n\n" << spec.summary << "\n\n" << description;
    throw HelpRequest{help.str()};
  }
  if (const std::optional<std::string> path = text("config")) read_config(spec, *path);
}

void Options::read_config(const CommandSpec& spec, const std::string& path) {
  const bool has_operands = !operands_.empty();
  for (const ConfigLine& line : read_config_file(path)) {
    const auto known = std::ranges::find_if(spec.options, [&](const OptionSpec& option) {
      return option.name.substr(0, option.name.find(',')) == line.name && line.name != "config";
    });
    if (known == spec.options.end() && line.name != "input") line.reject("is not an option here");
    const bool is_switch = known != spec.options.end() && known->value.empty();
    if (is_switch && !line.switch_value()) continue;
    if (!is_switch && line.value.empty()) line.reject("needs a value");

    if (line.name != "input") {
      settings_.emplace(line.name, Setting{line.value, line.place + ": " + line.name});
    } else if (!has_operands) {
      operands_.push_back(line.value);
    }
  }
}

const std::string& Options::operand(std::string_view name) const {
  if (operands_.size() == 1) return operands_.front();
  throw InputError(
      fmt::format("expected one {}, but got {}; usage: mohs {}", name, operands_.size(), usage_));
}

void Options::refuse_operands() const {
  if (operands_.empty()) return;
  throw InputError(
      fmt::format("{} is no option; usage: mohs {}", quote_excerpt(operands_[0]), usage_));
}

std::optional<std::string> Options::text(const std::string& name) const {
  const auto setting = settings_.find(name);
  if (setting == settings_.end()) return std::nullopt;
  return setting->second.value;
}

std::optional<std::uint64_t> Options::integer(const std::string& name, std::uint64_t least,
                                              std::uint64_t most) const {
  const std::optional<std::string> digits = text(name);
  if (!digits) return std::nullopt;
  std::uint64_t value = 0;
  const char* const last = digits->data() + digits->size();
  const auto [end, error] = std::from_chars(digits->data(), last, value);
  if (error != std::errc() || end != last || value < least || value > most) {
    reject(name, fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

std::optional<double> Options::duration(const std::string& name) const {
  const std::optional<std::string> written = text(name);
  if (!written) return std::nullopt;
  const std::optional<double> seconds = parse_duration(*written);
  if (!seconds || *seconds <= 0) reject(name, "a time above 0, such as 30s, 10m, 1.5h or 23:30:00");
  return seconds;
}

void Options::reject(const std::string& name, std::string_view expected) const {
  const Setting& setting = settings_.at(name);
  throw InputError(
      fmt::format("{} must be {}, not {}", setting.origin, expected, quote_excerpt(setting.value)));
}

}  // namespace mohs::cli
