#pragma once

// Marks logic that kernels and their CPU twins share, so that tests without a GPU cover it.
// MOHS_CALLED is for what is too large to inline at each use.
#if defined(__CUDACC__) || defined(__CUDA__)
#define MOHS_HOST_DEVICE __host__ __device__ __forceinline__
#define MOHS_CALLED __host__ __device__ __attribute__((noinline))
#else
#define MOHS_HOST_DEVICE inline
#define MOHS_CALLED __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define MOHS_UNROLL _Pragma("unroll")
#define MOHS_DO_NOT_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define MOHS_UNROLL
#define MOHS_DO_NOT_UNROLL
#else
#define MOHS_UNROLL _Pragma("GCC unroll 32")
#define MOHS_DO_NOT_UNROLL
#endif
