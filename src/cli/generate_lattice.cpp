#include "src/cli/commands.hpp"
#include "src/cli/lattice_options.hpp"
#include "src/core/file_output.hpp"
#include "src/lattice/generate.hpp"

namespace mohs::cli {
namespace {

lattice::Basis chosen_basis(const Options& options) {
  const auto number = [&](const std::string& name, int most, int otherwise) {
    return static_cast<int>(options.integer(name, 1, most).value_or(otherwise));
  };
  const std::string kind = options.text("kind").value_or("challenge");
  const int dimension = number("dimension", lattice::kMaxGeneratedDimension, 40);
  const std::uint64_t seed = options.integer("seed", 0, UINT64_MAX).value_or(0);

  if (kind == "qary") {
    if (options.has("bits")) throw InputError("a q-ary lattice takes --modulus, not --bits");
    return lattice::qary_basis(dimension, number("equations", dimension, (dimension + 1) / 2),
                               big_integer(options, "modulus").value_or(3329), seed);
  }
  if (kind != "challenge" && kind != "knapsack")
    options.reject("kind", "challenge, qary or knapsack");
  if (options.has("modulus") || options.has("equations")) {
    throw InputError("--modulus and --equations are for --kind qary");
  }
  const int bits = number("bits", lattice::kMaxKnapsackBits, 10 * dimension);
  return kind == "challenge" ? lattice::challenge_basis(dimension, bits, seed)
                             : lattice::knapsack_basis(dimension, bits, seed);
}

}  // namespace

int generate_lattice(Session& /*session*/, const Arguments& arguments) {
  const Options options(
      {"generate lattice [OPTIONS]",
       "Prints a random basis in fplll's format. The options alone decide it.",
       {{"kind", "NAME", "challenge (the default), qary or knapsack"},
        {"dimension", "N", "number of rows (default 40)"},
        {"bits", "B", "challenge and knapsack: size of the large entries (default 10 N)"},
        {"modulus", "Q", "qary: the modulus (default 3329)"},
        {"equations", "K", "qary: the determinant is Q^K (default N / 2)"},
        {"seed", "N", "which lattice (default 0)"},
        {"output,o", "FILE", "write it here instead of to standard output"}}},
      arguments);
  const std::string& kind = options.operand("KIND");
  if (kind != "lattice")
    throw InputError("cannot generate " + quote_excerpt(kind) +
                     "; try lattice, polynomial or survivors");
  const std::string output = options.text("output").value_or("");
  check_writable(output);
  write_output(output, lattice::format_basis(chosen_basis(options)));
  return kSuccess;
}

}  // namespace mohs::cli
