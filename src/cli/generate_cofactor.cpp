#include "mohs/core/errors.hpp"
#include "src/cli/cofactor_options.hpp"
#include "src/cli/commands.hpp"
#include "src/cofactor/generate/generate.hpp"
#include "src/cofactor/polynomial_text.hpp"
#include "src/core/output_stream.hpp"

namespace mohs::cli {

int generate_polynomial(Session& /*session*/, const Arguments& arguments) {
  using namespace cofactor;
  const Options options({"generate polynomial [OPTIONS]",
                         "Prints base-m polynomials for a random semiprime, in CADO-NFS's format.",
                         {{"digits", "N", "of the semiprime (default 80)"},
                          {"degree", "D", "of side 1 (default 4)"},
                          {"seed", "N", "which semiprime (default 0)"},
                          {"output,o", "FILE", "write them here instead of to standard output"}}},
                        arguments);
  options.refuse_operands();
  const std::string output = options.text("output").value_or("");
  check_writable(output);
  const auto digits = options.integer("digits", kMinGeneratedDigits, kMaxGeneratedDigits);
  const auto degree = options.integer("degree", 1, kMaxDegree);
  write_output(output, format_polynomials(generate_polynomials(
                           static_cast<int>(digits.value_or(kDefaultDigits)),
                           static_cast<int>(degree.value_or(kDefaultDegree)),
                           options.integer("seed", 0, UINT64_MAX).value_or(0))));
  return kSuccess;
}

int generate_survivors(Session& /*session*/, const Arguments& arguments) {
  using namespace cofactor;
  const Options options(
      {"generate survivors [OPTIONS]",
       "Sieves, and prints survivors as las does. The options alone decide them. The defaults are\n"
       "the polynomials that mohs generate polynomial prints, and --lim0 524288 --lim1 1048576\n"
       "--lpb0 31 --lpb1 31 --mfb0 60 --mfb1 90.",
       with_sieve_options({{"count", "N", "how many survivors (default 100000)"},
                           {"bare", "", "print a and b without the cofactors"},
                           {"first-q", "Q", "where the special-q start (default: above lim)"},
                           {"q-side", "S", "their side (default 1)"},
                           {"seed", "N", "chooses the first q (default 0)"},
                           {"output,o", "FILE", "write them here instead of to standard output"}})},
      arguments);
  options.refuse_operands();
  const std::string path = options.text("output").value_or("");
  check_writable(path);
  if (options.has("poly") && !path.empty() && resolved(path) == resolved(*options.text("poly"))) {
    throw InputError(path + " cannot be both the input and the output");
  }
  const Setup setup = read_sieve_options(options, true);
  const SurvivorRequest request{setup.goal.bounds,
                                options.integer("count", 0, UINT64_MAX).value_or(100'000),
                                options.integer("first-q", 2, kMaxFirstQ).value_or(0),
                                static_cast<int>(options.integer("q-side", 0, 1).value_or(1)),
                                options.has("bare"),
                                options.integer("seed", 0, UINT64_MAX).value_or(0)};
  OutputStream output(path, {});
  cofactor::generate_survivors(setup.polynomials, request,
                               [&](std::string_view lines) { output.append(lines); });
  output.append({});
  return kSuccess;
}

}  // namespace mohs::cli
