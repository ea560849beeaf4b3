#pragma once

// Marks logic that kernels and their CPU twins share, so that tests without a GPU cover it.
#if defined(__CUDACC__) || defined(__CUDA__)
#define MOHS_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define MOHS_HOST_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
#define MOHS_UNROLL _Pragma("unroll")
#define MOHS_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define MOHS_UNROLL
#define MOHS_DO_NOT_UNROLL
#endif
