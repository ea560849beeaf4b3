#include "src/spelt/kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "src/spelt/kernel_frame.hpp"

namespace mohs::spelt {
namespace {

constexpr int kChunk = 32;
/// Longer runs branch less, but at 8 the compiler spills.
constexpr int kRunWords = 4;
constexpr int kMostVariables = 192;
/// Compiling takes about a second for each 10000.
constexpr double kMostMultiplications = 1e5;
constexpr int kMostThreads = 512;
constexpr int kRegistersPerBlock = 65536;

int round_up(int value, int step) { return (value + step - 1) / step * step; }

/// Q's polynomials and then P's, each padded to whole chunks with nulls.
std::vector<const Polynomial*> padded_rows(const System& system) {
  std::vector<const Polynomial*> rows(round_up(system.n, kChunk) + round_up(system.r, kChunk));
  for (int i = 0; i < system.n + system.r; ++i) {
    rows[i < system.n ? i : round_up(system.n, kChunk) + i - system.n] = &system.polynomials[i];
  }
  return rows;
}

/// The affine parts, with the matrix in the order in which an m16n8k32 product wants its B.
std::string tables(const System& system, const std::vector<const Polynomial*>& rows) {
  const int q = system.q;
  const int depth = round_up(system.n, 32) / 32;
  std::vector<std::uint32_t> matrix(rows.size() * depth * 8);
  std::vector<int> constants(rows.size());
  for (int row = 0; row < std::ssize(rows); ++row) {
    if (rows[row] == nullptr) continue;
    // The frame adds this to an output's centred remainder to get a symbol.
    const int offset = row < round_up(system.n, kChunk) ? 0 : (q - 1) / 2;
    constants[row] = centred((rows[row]->constant + q - offset) % q, q);
    for (int i = 0; i < system.n; ++i) {
      const int lane = row % 8 * 4 + i % 16 / 4;
      const auto byte = static_cast<std::uint8_t>(centred(rows[row]->linear[i], q));
      matrix[((row / 8 * depth + i / 32) * 32 + lane) * 2 + i % 32 / 16] |= std::uint32_t{byte}
                                                                            << (i % 4 * 8);
    }
  }
  return fmt::format(
      "alignas(8) __device__ const unsigned matrix[] = {{{}}};\n"
      "alignas(8) __device__ const int constants[] = {{{}}};\n",
      fmt::join(matrix, "u,"), fmt::join(constants, ","));
}

std::string ptx_of(float constant) {
  return fmt::format("0f{:08x}", std::bit_cast<std::uint32_t>(constant));
}

/// A statement that takes the affine part in `variable` to the whole polynomial. It is one block of
/// PTX, which spares NVRTC's optimiser tens of seconds of finding nothing to improve.
std::string statement_for(const Circuit& circuit, int q, const std::string& variable) {
  std::string ptx = fmt::format("{{ .reg .f32 t<{}>, m<3>; ", circuit.instructions.size() + 1);
  const auto name = [&](const Operand& operand, int place) {
    std::string text = "%0";
    if (operand.kind == Operand::Kind::kConstant) text = ptx_of(static_cast<float>(operand.value));
    if (operand.kind == Operand::Kind::kVariable) text = fmt::format("x{}", operand.value);
    if (operand.kind == Operand::Kind::kResult) text = fmt::format("t{}", operand.value);
    if (!operand.is_negated) return text;
    ptx += fmt::format("neg.f32 m{}, {}; ", place, text);  // Free in machine code.
    return fmt::format("m{}", place);
  };
  int index = 0;
  for (const Instruction& instruction : circuit.instructions) {
    const std::string a = name(instruction.a, 0);
    const std::string b = name(instruction.b, 1);
    const std::string c = name(instruction.c, 2);
    if (instruction.reduces) {
      ptx += fmt::format(
          "fma.rn.f32 m1, {1}, {2}, {3}; sub.rn.f32 m1, m1, {3}; fma.rn.f32 t{0}, m1, {4}, {1}; ",
          index, a, ptx_of(1 / static_cast<float>(q)), ptx_of(0x1.8p23F),
          ptx_of(static_cast<float>(-q)));
    } else if (instruction.c.is(0)) {
      ptx += fmt::format("mul.rn.f32 t{}, {}, {}; ", index, a, b);
    } else {
      ptx += fmt::format("fma.rn.f32 t{}, {}, {}, {}; ", index, a, b, c);
    }
    ++index;
  }
  const std::string result = name(circuit.result, 0);
  return fmt::format("asm volatile(\"{}mov.f32 %0, {}; }}\" : \"+f\"({}));\n", ptx, result,
                     variable);
}

}  // namespace

std::optional<KernelSource> kernel_source(const System& system, const KernelStyle& style,
                                          std::size_t shared_limit) {
  const double inline_products = style.tensor_cores ? 0 : 0.25 * system.n * (system.n + system.r);
  if (system.n > kMostVariables ||
      system.term_multiplications() + inline_products > kMostMultiplications) {
    return std::nullopt;
  }
  // The frame's two copies of the state and its sums; and its registers beside the state's.
  const std::size_t thread_bytes = 2 * (round_up(system.n, 32) + 16) + 144;
  const int registers = round_up(system.n + 32 + (style.tensor_cores ? 0 : system.n / 4), 8);
  KernelSource source;
  // Fetching the code is the limit, and one fetch serves a whole block: so the more streams the
  // better, in whole warps, equally many for each of the four schedulers.
  source.threads = std::min({kMostThreads, kRegistersPerBlock / registers,
                             static_cast<int>(shared_limit / thread_bytes)});
  source.threads -= source.threads % (source.threads >= 128 ? 128 : 32);
  source.shared_bytes = source.threads * thread_bytes;

  const std::vector<const Polynomial*> rows = padded_rows(system);
  const std::size_t table_bytes = rows.size() * (round_up(system.n, 32) + 4);
  const bool shares_matrix =
      style.tensor_cores && source.shared_bytes + table_bytes <= shared_limit;
  source.shared_bytes += shares_matrix ? table_bytes : 0;

  std::string& text = source.text;
  text = fmt::format(
      "constexpr int Q = {}, N = {}, R = {}, THREADS = {}, RUN_WORDS = {};\n"
      "constexpr bool SHARED_MATRIX = {};\n#define TENSOR_CORES {}\n",
      system.q, system.n, system.r, source.threads, kRunWords, shares_matrix,
      style.tensor_cores ? 1 : 0);
  text += tables(system, rows);
  text += kKernelFrame;
  text += "INLINE void Stream::run(int index) {\nfloat4 v;\nswitch (index) {\n";
  for (int word = 0; 4 * word < std::ssize(rows); ++word) {
    if (word % kRunWords == 0) text += fmt::format("case {}:\n", word / kRunWords);
    if (rows[4 * word] != nullptr) {
      text += fmt::format("v = affine({});\n", word);
      for (int i = 0; i < 4 && rows[4 * word + i] != nullptr; ++i) {
        const Circuit circuit = compile(*rows[4 * word + i], system.q, style.grouping);
        source.instructions += circuit.cost();
        text += statement_for(circuit, system.q, fmt::format("v.{}", "xyzw"[i]));
      }
      text += fmt::format("store({}, v);\n", word);
    }
    if ((word + 1) % kRunWords == 0) text += "return;\n";
  }
  text += "}\n__builtin_unreachable();\n}\n";
  return source;
}

}  // namespace mohs::spelt
