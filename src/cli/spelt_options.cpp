#include "src/cli/spelt_options.hpp"

#include <sstream>

#include "mohs/core/errors.hpp"
#include "src/spelt/key.hpp"
#include "src/spelt/seeded_system.hpp"
#include "src/spelt/system_text.hpp"

namespace mohs::cli {
namespace {

Bytes read_key_file(const std::string& path) {
  constexpr std::size_t kMaxKeyFileBytes = 1 << 16;
  const TextFile file = read_text(path, kMaxKeyFileBytes);
  Bytes key;
  std::istringstream lines(file.text);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::optional<Bytes> part = spelt::parse_hex(line.substr(0, line.find('#')));
    if (!part) reject_line(file, number, "a key is written as pairs of hexadecimal digits");
    key += *part;
  }
  return key;
}

}  // namespace

std::vector<OptionSpec> with_key_options(std::vector<OptionSpec> own) {
  own.push_back({"key", "HEX", "the key of a spelt keystream: 16 to 32 bytes"});
  own.push_back({"key-file", "FILE", "the same from a file, which other users cannot see in ps"});
  return own;
}

Bytes read_key(const Options& options) {
  if (options.has("key") == options.has("key-file")) {
    throw InputError("the key is needed, as either --key or --key-file; no checkpoint holds it");
  }
  if (const std::optional<std::string> path = options.text("key-file")) return read_key_file(*path);
  const std::optional<Bytes> key = spelt::parse_hex(*options.text("key"));
  if (!key) throw InputError("--key must be pairs of hexadecimal digits");
  return *key;
}

std::vector<OptionSpec> with_system_options(std::vector<OptionSpec> own) {
  own.push_back({"cipher", "NAME",
                 "SPELT(q,d,n,r,(t2,...,td)) or QUAD(q,n,r), whose system is drawn from --seed "
                 "(default " +
                     std::string(spelt::kDefaultCipher) + ")"});
  own.push_back({"system", "FILE", "read the system from a file instead"});
  return own;
}

spelt::System read_system(const Options& options, std::uint64_t seed) {
  const std::optional<std::string> path = options.text("system");
  if (!path) {
    return spelt::seeded_system(options.text("cipher").value_or(std::string(spelt::kDefaultCipher)),
                                seed);
  }
  if (options.has("cipher")) throw InputError("--system and --cipher exclude each other");
  return spelt::parse_system(read_text(*path, spelt::kMaxSystemTextBytes));
}

}  // namespace mohs::cli
