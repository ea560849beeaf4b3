#include "src/cli/cofactor_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "mohs/core/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cofactor/generate/generate.hpp"
#include "src/cofactor/polynomial_text.hpp"

namespace mohs::cli {
namespace {

std::optional<double> parse_real(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// CADO-NFS's parameter files also write them as in 134e6.
std::optional<std::uint64_t> read_bound(const Options& options, const std::string& name,
                                        std::uint64_t least, std::uint64_t most) {
  const std::string text = options.text(name).value_or("");
  const std::optional<double> real = parse_real(text);
  if (text.find_first_of("eE") != std::string::npos && real && *real == std::floor(*real) &&
      *real >= static_cast<double>(least) && *real <= static_cast<double>(most)) {
    return static_cast<std::uint64_t>(*real);
  }
  return options.integer(name, least, most);
}

}  // namespace

std::vector<OptionSpec> with_sieve_options(std::vector<OptionSpec> own) {
  own.insert(own.begin(), {{"poly", "FILE", "the polynomials, for CADO-NFS, GGNFS or msieve"},
                           {"lim0", "L", "the sieve took out the primes up to L on side 0"},
                           {"lim1", "L", "the same for side 1"},
                           {"lpb0", "B", "primes on side 0 must be below 2^B"},
                           {"lpb1", "B", "the same for side 1"},
                           {"mfb0", "M", "cofactors on side 0 may have M bits"},
                           {"mfb1", "M", "the same for side 1"}});
  return own;
}

cofactor::Setup read_sieve_options(const Options& options, bool allows_example) {
  using namespace cofactor;
  const std::optional<std::string> path = options.text("poly");
  if (!path && !allows_example) throw InputError("--poly is needed");
  const PolynomialFile file =
      path ? read_polynomials(*path)
           : PolynomialFile{generate_polynomials(kDefaultDigits, kDefaultDegree, 0), {}};

  std::string from_file;
  const auto bound = [&](const std::string& name, std::uint64_t least, std::uint64_t most,
                         std::uint64_t of_example) {
    if (const auto given = read_bound(options, name, least, most)) return *given;
    const auto stated = file.bounds.find(name);
    if (stated == file.bounds.end() && allows_example) return of_example;
    if (stated == file.bounds.end()) throw InputError("--" + name + " is needed");
    if (stated->second < least || stated->second > most) {
      throw InputError(fmt::format("{}: its {} must be {} to {}, not {}", *path, name, least, most,
                                   stated->second));
    }
    from_file += fmt::format(" --{} {}", name, stated->second);
    return stated->second;
  };
  Setup setup{file.pair, {}};
  for (int side = 0; side < kSides; ++side) {
    const std::string digit = std::to_string(side);
    const SideBounds& example = kDefaultBounds[side];
    setup.goal.bounds[side] = {bound("lim" + digit, 0, std::uint64_t{1} << kMaxLpb, example.lim),
                               static_cast<int>(bound("lpb" + digit, 1, kMaxLpb, example.lpb)),
                               static_cast<int>(bound("mfb" + digit, 0, kMaxMfb, example.mfb))};
  }
  validate(setup.goal);
  if (!from_file.empty())
    Console(options.has("quiet")).note("from the polynomial file:" + from_file);
  return setup;
}

double read_yield(const Options& options, double otherwise) {
  if (!options.has("yield")) return otherwise;
  const std::optional<double> yield = parse_real(*options.text("yield"));
  if (!yield || !(*yield > 0 && *yield <= 1)) options.reject("yield", "above 0 and at most 1");
  return *yield;
}

}  // namespace mohs::cli
