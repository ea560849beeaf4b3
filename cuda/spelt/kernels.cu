#include "cuda/spelt/kernels.hpp"
#include "src/spelt/quadratic_matrix.hpp"

namespace mohs::spelt {
namespace {

constexpr int kWarp = 32;
constexpr int kInterpreterWarps = 32;

__global__ void seed(const DeviceStreams streams, const KeyBlock key, std::uint64_t first_segment) {
  const unsigned stream = blockIdx.x * kWarp + threadIdx.x;
  Shake256 shake = segment_seed(key, first_segment + stream);
  for (int first = 0; first < streams.n; first += 4) {
    std::uint32_t word = 0;
    for (int i = 0; i < 4 && first + i < streams.n; ++i) {
      word |= static_cast<std::uint32_t>(shake.below(streams.q)) << (8 * i);
    }
    streams.states[first / 4 * streams.count + stream] = word;
  }
}

/// Symbol `index` of one of the block's 32 streams, in an array laid out like the states.
__device__ std::uint8_t& symbol_in(std::uint32_t* words, const DeviceStreams& streams, int index,
                                   unsigned lane) {
  const std::size_t word = std::size_t{streams.count} * (index / 4) + blockIdx.x * kWarp + lane;
  return reinterpret_cast<std::uint8_t*>(words + word)[index % 4];
}

__device__ std::uint32_t* outputs_of(const DeviceStreams& streams, int step) {
  return streams.symbols + std::size_t{streams.count} * ((streams.r + 3) / 4) * step;
}

/// `x` is this lane's column of the state. Products are reduced when a further factor below 2^8
/// could overflow them, and the 64-bit sum cannot overflow at all.
__device__ std::uint8_t evaluate(const DeviceSystem& system, int polynomial, unsigned q,
                                 const std::uint8_t* x) {
  std::uint64_t sum = 0;
  const std::uint16_t* const end = system.code + system.starts[polynomial + 1];
  for (const std::uint16_t* term = system.code + system.starts[polynomial]; term != end;) {
    const int degree = *term++;
    unsigned product = *term++;
#pragma unroll 1
    for (int k = 1; k <= degree; ++k) {
      product *= x[*term++ * kWarp];
      if (k % 3 == 0) product %= q;
    }
    sum += product;
  }
  return static_cast<std::uint8_t>(sum % q);
}

/// Chou's layout: a warp runs one polynomial on 32 streams, so its lanes read the same term, and
/// the block's warps share a double-buffered state.
__global__ __launch_bounds__(kInterpreterWarps* kWarp) void interpret(const DeviceStreams streams,
                                                                      const DeviceSystem system) {
  __shared__ std::uint8_t copies[2][kMaxVariables][kWarp];
  const unsigned lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  for (int i = warp; i < streams.n; i += kInterpreterWarps) {
    copies[0][i][lane] = symbol_in(streams.states, streams, i, lane);
  }
  for (int step = 0; step < streams.steps; ++step) {
    __syncthreads();
    for (int i = warp; i < streams.n + streams.r; i += kInterpreterWarps) {
      const std::uint8_t value = evaluate(system, i, streams.q, &copies[step % 2][0][lane]);
      if (i < streams.n) {
        copies[(step + 1) % 2][i][lane] = value;
      } else {
        symbol_in(outputs_of(streams, step), streams, i - streams.n, lane) = value;
      }
    }
  }
  for (int i = warp; i < streams.n; i += kInterpreterWarps) {
    symbol_in(streams.states, streams, i, lane) = copies[streams.steps % 2][i][lane];
  }
}

/// A thread for each polynomial, with a sum for each of the block's 32 streams, so that a word of
/// the matrix is read once for 128 products. The block makes the monomials a tile at a time.
__global__ __launch_bounds__(2 * kMaxVariables) void multiply(const DeviceStreams streams,
                                                              const DeviceMatrix matrix) {
  constexpr int kTileWords = 192;
  // This many tiles of products below 2^16 keep a sum within 32 bits.
  constexpr int kTilesPerReduction = 64;
  __shared__ std::uint8_t x[kMaxVariables + 1][kWarp];
  __shared__ uint4 tile[kTileWords][kWarp / 4];
  const unsigned lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int warps = blockDim.x / kWarp;
  const int polynomial = threadIdx.x;
  const unsigned q = streams.q;
  // Division by multiplication, exact below 2^16.
  const unsigned inverse = 0xffffffffU / q + 1;
  for (int i = warp; i <= streams.n; i += warps) {
    x[i][lane] = i < streams.n ? symbol_in(streams.states, streams, i, lane) : 1;
  }

  for (int step = 0; step < streams.steps; ++step) {
    unsigned sums[kWarp] = {};
    for (int first = 0; first < matrix.words; first += kTileWords) {
      const int words = min(kTileWords, matrix.words - first);
      __syncthreads();
      for (int word = warp; word < words; word += warps) {
        std::uint32_t values = 0;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
          const std::uint32_t pair = __ldg(matrix.monomials + 4 * (first + word) + k);
          const unsigned product = x[pair & 0xffff][lane] * x[pair >> 16][lane];
          values |= (product - q * __umulhi(product, inverse)) << (8 * k);
        }
        reinterpret_cast<std::uint32_t*>(tile[word])[lane] = values;
      }
      __syncthreads();
#pragma unroll 4
      for (int word = 0; word < words; ++word) {
        const std::uint32_t factors =
            __ldg(matrix.coefficients + (first + word) * blockDim.x + polynomial);
#pragma unroll
        for (int i = 0; i < kWarp / 4; ++i) {
          const uint4 values = tile[word][i];
          sums[4 * i] = __dp4a(values.x, factors, sums[4 * i]);
          sums[4 * i + 1] = __dp4a(values.y, factors, sums[4 * i + 1]);
          sums[4 * i + 2] = __dp4a(values.z, factors, sums[4 * i + 2]);
          sums[4 * i + 3] = __dp4a(values.w, factors, sums[4 * i + 3]);
        }
      }
      if (first + words == matrix.words || (first / kTileWords + 1) % kTilesPerReduction == 0) {
#pragma unroll
        for (unsigned& sum : sums) sum %= q;
      }
    }
    // Every thread has passed the last tile's barrier, so none still reads x.
#pragma unroll
    for (int stream = 0; stream < kWarp; ++stream) {
      if (polynomial < streams.n) {
        x[polynomial][stream] = sums[stream];
      } else if (polynomial < streams.n + streams.r) {
        symbol_in(outputs_of(streams, step), streams, polynomial - streams.n, stream) =
            sums[stream];
      }
    }
  }
  __syncthreads();
  for (int i = warp; i < streams.n; i += warps)
    symbol_in(streams.states, streams, i, lane) = x[i][lane];
}

__global__ void pack(const DeviceStreams streams, uint4* segments, std::uint8_t* filled) {
  // There are few warps to hide a load's latency, so each asks for many words at once.
  constexpr int kLoads = 12;
  const unsigned stream = blockIdx.x * kWarp + threadIdx.x;
  const int words = streams.steps * ((streams.r + 3) / 4);
  uint4* const segment = segments + std::size_t{stream} * (kSegmentWords / 4);
  Packer packer(streams.q);
  uint4 last = {};
  int size = 0;
  int left_in_step = streams.r;
  for (int first = 0; first < words; first += kLoads) {
    std::uint32_t loaded[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      const std::size_t word = min(first + i, words - 1);
      loaded[i] = __ldg(streams.symbols + word * streams.count + stream);
    }
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      if (first + i >= words) break;
      // A group has at least five symbols, so these four complete one word at most.
      bool is_complete = false;
      std::uint32_t word = 0;
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (k < left_in_step && packer.add(loaded[i] >> (8 * k) & 0xff)) {
          is_complete = true;
          word = packer.word();
        }
      }
      left_in_step = left_in_step > 4 ? left_in_step - 4 : streams.r;
      if (is_complete && size < kSegmentWords) {
        last = {last.y, last.z, last.w, word};
        if (++size % 4 == 0) segment[size / 4 - 1] = last;
      }
    }
  }
  filled[stream] = size == kSegmentWords ? 1 : 0;
}

}  // namespace

cudaError_t enqueue_seeding(const DeviceStreams& streams, const KeyBlock& key,
                            std::uint64_t first_segment, cudaStream_t stream) {
  seed<<<streams.count / kWarp, kWarp, 0, stream>>>(streams, key, first_segment);
  return cudaGetLastError();
}

cudaError_t enqueue_interpreter(const DeviceStreams& streams, const DeviceSystem& system,
                                cudaStream_t stream) {
  interpret<<<streams.count / kWarp, kInterpreterWarps * kWarp, 0, stream>>>(streams, system);
  return cudaGetLastError();
}

cudaError_t enqueue_dense(const DeviceStreams& streams, const DeviceMatrix& matrix,
                          cudaStream_t stream) {
  multiply<<<streams.count / kWarp, QuadraticMatrix::rows_for(streams.n + streams.r), 0, stream>>>(
      streams, matrix);
  return cudaGetLastError();
}

cudaError_t enqueue_packing(const DeviceStreams& streams, std::uint32_t* segments,
                            std::uint8_t* filled, cudaStream_t stream) {
  pack<<<streams.count / kWarp, kWarp, 0, stream>>>(streams, reinterpret_cast<uint4*>(segments),
                                                    filled);
  return cudaGetLastError();
}

}  // namespace mohs::spelt
