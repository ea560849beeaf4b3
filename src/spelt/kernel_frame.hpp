#pragma once

#include <string_view>

namespace mohs::spelt {

/// What every generated kernel has in common. Before it come the constants Q, N, R, THREADS,
/// RUN_WORDS, SHARED_MATRIX and TENSOR_CORES, and the tables `matrix` and `constants`. After it
/// comes the body of Stream::run.
///
/// A word is four polynomials, and a chunk is eight words; Q's and P's are each padded to whole
/// chunks. The state is in the PTX registers x0, x1, ..., which the generated code names directly.
constexpr std::string_view kKernelFrame = R"(
#define INLINE __device__ __forceinline__
constexpr int DEPTH = (N + 31) / 32;
constexpr int STATE_WORDS = (N + 3) / 4;
constexpr int WORDS = 8 * DEPTH + (R + 3) / 4;
// Rows in shared memory are padded, so that 16-byte accesses of eight threads meet no conflict.
constexpr int STATE_ROW = 8 * DEPTH + 4;
constexpr int SUM_ROW = 36;
constexpr int WARP_WORDS = 32 * (2 * STATE_ROW + SUM_ROW);
constexpr int MATRIX_WORDS = sizeof matrix / 4;

extern __shared__ __align__(16) unsigned shared[];

// Adding 1.5 * 2^23 rounds to an integer, and leaves that integer in the low bits.
constexpr float MAGIC = 12582912.0f;

// The centred remainders plus `offset`, as four bytes.
INLINE unsigned pack(float4 v, int offset) {
  const auto low_byte = [=](float a) {
    return __float_as_uint(fmaf(fmaf(a, 1.0f / Q, MAGIC) - MAGIC, -Q, a) + (MAGIC + offset));
  };
  const unsigned word = __byte_perm(__byte_perm(low_byte(v.x), low_byte(v.y), 0x40),
                                    __byte_perm(low_byte(v.z), low_byte(v.w), 0x40), 0x5410);
  return Q == 2 ? word & 0x01010101 : word;
}

template <int I>
INLINE void load_variables(const unsigned* words) {
  if constexpr (I < N) {
    // The selector spreads the sign of one byte.
    asm volatile("{ .reg .b32 symbol; prmt.b32 symbol, %0, 0, %1; cvt.rn.f32.s32 x%2, symbol; }"
                 :: "r"(words[I / 4]), "n"(0x8880 + 0x1111 * (I % 4)), "n"(I));
    if constexpr (I % 16 != 15) load_variables<I + 1>(words);
  }
  if constexpr (I % 16 == 0 && I + 16 < N) load_variables<I + 16>(words);
}

// Places are indices into `shared`, which take one register where a pointer takes two.
struct Stream {
  int state;  // Centred bytes: the row of the warp's first stream.
  int next;   // This stream's row of the other copy.
  int sums;   // This stream's row.
  unsigned* symbols;
  unsigned words[STATE_WORDS];

  INLINE void load() {
#pragma unroll
    for (int word = 0; word < STATE_WORDS; ++word) {
      words[word] = shared[state + threadIdx.x % 32 * STATE_ROW + word];
    }
    load_variables<0>(words);
  }

  // Puts the affine parts of a chunk in the sums of the whole warp.
  INLINE void begin_chunk(int chunk) {
#if TENSOR_CORES
    const int lane = threadIdx.x % 32;
    const uint2* const tiles = (const uint2*)(SHARED_MATRIX ? shared : matrix);
    const int2* const starts =
        SHARED_MATRIX ? (const int2*)(shared + MATRIX_WORDS) : (const int2*)constants;
    __syncwarp();
#pragma unroll 1
    for (int half = 0; half < 32; half += 16) {
      unsigned a[DEPTH][4];
#pragma unroll
      for (int k = 0; k < DEPTH; ++k) {
        const unsigned* row = shared + state + (half + lane % 16) * STATE_ROW + 8 * k + lane / 16 * 4;
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a[k][0]), "=r"(a[k][1]), "=r"(a[k][2]), "=r"(a[k][3])
                     : "r"((unsigned)__cvta_generic_to_shared(row))
                     : "memory");
      }
#pragma unroll 2
      for (int tile = 0; tile < 4; ++tile) {
        int2 upper = starts[16 * chunk + 4 * tile + lane % 4];
        int2 lower = upper;
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
          const uint2 b = tiles[((4 * chunk + tile) * DEPTH + k) * 32 + lane];
          asm volatile(
              "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, "
              "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
              : "+r"(upper.x), "+r"(upper.y), "+r"(lower.x), "+r"(lower.y)
              : "r"(a[k][0]), "r"(a[k][1]), "r"(a[k][2]), "r"(a[k][3]), "r"(b.x), "r"(b.y));
        }
        unsigned* to = shared + sums + (half + lane / 4 - lane) * SUM_ROW + 8 * tile + lane % 4 * 2;
        *(int2*)to = upper;
        *(int2*)(to + 8 * SUM_ROW) = lower;
      }
    }
    __syncwarp();
#endif
  }

  // The affine parts of a word's polynomials.
  INLINE float4 affine(int word) const {
#if TENSOR_CORES
    const int4 parts = *(const int4*)(shared + sums + word % 8 * 4);
    return make_float4(parts.x, parts.y, parts.z, parts.w);
#else
    int parts[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int row = 4 * word + i;
      parts[i] = constants[row];
#pragma unroll
      for (int w = 0; w < STATE_WORDS; ++w) {
        const int entry = ((row / 8 * DEPTH + w / 8) * 32 + row % 8 * 4 + w % 4) * 2 + w / 4 % 2;
        asm volatile("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(parts[i]) : "r"(words[w]), "r"(matrix[entry]));
      }
    }
    return make_float4(parts[0], parts[1], parts[2], parts[3]);
#endif
  }

  INLINE void store(int word, float4 values) {
    if (word < STATE_WORDS) {
      shared[next + word] = pack(values, 0);
    } else {
      *symbols = pack(values, (Q - 1) / 2);
      symbols += gridDim.x * THREADS;
    }
  }

  // Evaluates and stores RUN_WORDS words. It is a switch: were the whole step one straight run of
  // code, the compiler would interleave and share products until it spilled.
  INLINE void run(int index);
};

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    advance(unsigned* states, unsigned* symbols, int steps) {
  asm volatile(".reg .f32 x<%0>;" :: "n"(N));
  constexpr unsigned ONES = 0x01010101;
  constexpr int TABLE_WORDS = SHARED_MATRIX ? MATRIX_WORDS + sizeof constants / 4 : 0;
  for (int i = threadIdx.x; i < TABLE_WORDS; i += THREADS) {
    shared[i] = i < MATRIX_WORDS ? matrix[i] : constants[i - MATRIX_WORDS];
  }
  __syncthreads();

  const unsigned streams = gridDim.x * THREADS;
  const unsigned index = blockIdx.x * THREADS + threadIdx.x;
  const int own_row = threadIdx.x % 32 * STATE_ROW;
  Stream s;
  s.symbols = symbols + index;
  s.state = TABLE_WORDS + threadIdx.x / 32 * WARP_WORDS;
  s.next = s.state + 32 * STATE_ROW + own_row;
  s.sums = s.state + 64 * STATE_ROW + threadIdx.x % 32 * SUM_ROW;
  for (int word = 0; word < STATE_WORDS; ++word) {
    const unsigned plain = states[word * streams + index];
    shared[s.state + own_row + word] = __vsub4(plain, __vcmpgtu4(plain, Q / 2 * ONES) & Q * ONES);
  }
#pragma unroll 1
  for (; steps > 0; --steps) {
    s.load();
#pragma unroll 1
    for (int word = 0; word < WORDS; word += RUN_WORDS) {
      if (word % 8 == 0) s.begin_chunk(word / 8);
      s.run(word / RUN_WORDS);
    }
    const int used = s.state;
    s.state = s.next - own_row;
    s.next = used + own_row;
  }
  for (int word = 0; word < STATE_WORDS; ++word) {
    const unsigned last = shared[s.state + own_row + word];
    states[word * streams + index] = __vadd4(last, __vcmplts4(last, 0) & Q * ONES);
  }
}
)";

}  // namespace mohs::spelt
