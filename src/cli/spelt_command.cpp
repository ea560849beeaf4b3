#include <algorithm>
#include <utility>

#include "src/cli/job_runner.hpp"
#include "src/cli/spelt_options.hpp"
#include "src/spelt/key.hpp"
#include "src/spelt/keystream_job.hpp"
#include "src/spelt/trace_job.hpp"

namespace mohs::cli {
namespace {

CommandSpec spelt_spec() {
  return {
      "spelt --key HEX --iv HEX --bytes N [OPTIONS]\n"
      "       mohs spelt --system FILE --state FILE --steps N\n"
      "       mohs spelt --print-system",
      "Writes the keystream of SPELT or QUAD. These are research ciphers, and nothing is\n"
      "authenticated.",
      with_run_options(with_system_options(with_key_options({
          {"iv", "HEX", "8 to 16 bytes; never use one twice with a key"},
          {"bytes", "N", "how much keystream to write"},
          {"xor", "FILE", "write FILE plus the keystream instead, which encrypts and decrypts"},
          {"offset", "N", "start at this byte of the keystream (default 0)"},
          {"state", "FILE", "start from these n numbers, and print each step's output as a line"},
          {"steps", "N", "how many steps from --state"},
          {"print-system", "", "print the system in the form that --system reads"},
      })))};
}

bool has_any(const Options& options, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) { return options.has(name); });
}

std::unique_ptr<Job> trace_job(const Options& options, spelt::System system) {
  constexpr std::size_t kMaxStateBytes = std::size_t{1} << 20;
  const std::optional<std::uint64_t> steps = options.integer("steps", 0, spelt::kMaxStreamBytes);
  const std::optional<std::string> path = options.text("state");
  if (!steps || !path) throw InputError("--state and --steps need each other");
  spelt::Symbols state = spelt::parse_state(read_text(*path, kMaxStateBytes), system);
  return std::make_unique<spelt::TraceJob>(std::move(system), std::move(state), *steps);
}

std::unique_ptr<Job> keystream_job(const Options& options, spelt::System system, RunOptions& run) {
  const Bytes key = read_key(options);
  if (!options.has("iv")) throw InputError("--iv is needed");
  const std::optional<Bytes> iv = spelt::parse_hex(*options.text("iv"));
  if (!iv) options.reject("iv", "pairs of hexadecimal digits");
  if (options.has("bytes") == options.has("xor"))
    throw InputError("one of --bytes and --xor is needed");
  spelt::key_block(key, *iv);  // Refuses bad lengths before a long input is read.

  spelt::KeystreamJob::Request request{
      *iv, options.integer("offset", 0, spelt::kMaxStreamBytes).value_or(0),
      options.integer("bytes", 0, spelt::kMaxStreamBytes).value_or(0), nullptr};
  if (const std::optional<std::string> path = options.text("xor")) {
    request.message = std::make_unique<RawInput>(*path);
    if (request.message->path().empty())
      run.unsavable = "its input is a pipe, which cannot be read again";
  }
  return std::make_unique<spelt::KeystreamJob>(std::move(system), key, std::move(request),
                                               run.seed);
}

}  // namespace

int spelt_command(Session& session, const Arguments& arguments) {
  const Options options(spelt_spec(), arguments);
  if (!options.operands().empty()) throw InputError("mohs spelt takes only options; see --help");
  const bool prints = options.has("print-system");
  const bool traces = has_any(options, {"state", "steps"});
  const bool enciphers = has_any(options, {"key", "key-file", "iv", "bytes", "xor", "offset"});
  if (int{prints} + int{traces} + int{enciphers} != 1) {
    throw InputError(
        "give either --key, --iv and --bytes; or --state and --steps; or --print-system");
  }
  Arguments inputs;
  for (const char* name : {"system", "state", "key-file", "xor"})
    inputs.push_back(options.text(name).value_or(""));
  if (std::ranges::count(inputs, "-") > 1) throw InputError("only one file can be standard input");
  RunOptions run = read_run_options(options, inputs);

  if (!prints) session.farm.muster(run.resources);
  spelt::System system = read_system(options, run.seed);
  if (prints) {
    write_output(run.output, spelt::format_system(system));
    return kSuccess;
  }
  std::unique_ptr<Job> job = traces ? trace_job(options, std::move(system))
                                    : keystream_job(options, std::move(system), run);
  return run_job(session, std::move(run), std::move(job));
}

}  // namespace mohs::cli
