#include "cuda/runtime/jit.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <vector>

#include "mohs/core/errors.hpp"
#include "src/core/file_output.hpp"
#include "src/core/hash.hpp"

namespace mohs::cuda {
namespace {

/// Looks a function up in the driver and calls it. Linking the driver would stop the program from
/// starting on a host without one.
template <class Function, class... Arguments>
CUresult try_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver == nullptr ? nullptr : dlsym(driver, name);
  return function == nullptr ? CUDA_ERROR_NOT_FOUND
                             : reinterpret_cast<Function*>(function)(arguments...);
}

template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  const CUresult status = try_driver<Function>(name, arguments...);
  if (status == CUDA_SUCCESS) return;
  const char* cause = "unknown error";
  try_driver<decltype(cuGetErrorString)>("cuGetErrorString", status, &cause);
  throw Fault(fmt::format("CUDA failed in {}: {}", name, cause));
}

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw Fault(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(status)));
}

std::string compile(const std::string& source, int architecture) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source.c_str(), "generated.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::vector<const char*> options{target.c_str(), "--std=c++17", "--fmad=false"};
  std::size_t size = 0;
  if (nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    check(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    check(nvrtcGetProgramLog(program, log.data()));
    throw Fault("NVRTC could not compile a generated kernel: " + log.substr(0, 500));
  }
  check(nvrtcGetCUBINSize(program, &size));
  std::string code(size, '\0');
  check(nvrtcGetCUBIN(program, code.data()));
  return code;
}

/// Empty if there is no place for a cache.
std::filesystem::path cache_directory() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return std::filesystem::path(cache) / "mohs";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? std::filesystem::path(home) / ".cache" / "mohs" : "";
}

}  // namespace

bool can_compile_for(int architecture) {
  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> supported(count);
  check(nvrtcGetSupportedArchs(supported.data()));
  return std::ranges::count(supported, architecture) > 0;
}

std::string compile_cached(const std::string& source, int architecture) {
  const std::filesystem::path directory = cache_directory();
  if (directory.empty()) return compile(source, architecture);
  int major = 0;
  int minor = 0;
  check(nvrtcVersion(&major, &minor));
  const std::filesystem::path path =
      directory / fmt::format("{}-sm{}-nvrtc{}.{}", hash_of(source), architecture, major, minor);

  // An entry is the hash of its code, and then the code.
  std::ifstream file(path, std::ios::binary);
  std::string hash;
  std::getline(file, hash);
  std::string code(std::istreambuf_iterator<char>(file), {});
  if (hash == hash_of(code)) return code;

  code = compile(source, architecture);
  std::error_code failure;
  std::filesystem::create_directories(directory, failure);
  try {
    write_output(path, hash_of(code) + '\n' + code);
  } catch (const Fault&) {
    return code;  // Without a cache the next run is slower, and no less right.
  }
  return code;
}

JitKernel::JitKernel(const std::string& machine_code, const char* name, std::size_t shared_bytes)
    : shared_bytes_(shared_bytes) {
  call_driver<decltype(cuModuleLoadData)>("cuModuleLoadData", &module_, machine_code.data());
  call_driver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &function_, module_, name);
  call_driver<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute", function_,
                                            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                            static_cast<int>(shared_bytes));
}

JitKernel::~JitKernel() { try_driver<decltype(cuModuleUnload)>("cuModuleUnload", module_); }

void JitKernel::enqueue(unsigned blocks, unsigned threads, cudaStream_t stream,
                        std::span<void*> arguments) const {
  call_driver<decltype(cuLaunchKernel)>("cuLaunchKernel", function_, blocks, 1U, 1U, threads, 1U,
                                        1U, static_cast<unsigned>(shared_bytes_), stream,
                                        arguments.data(), nullptr);
}

}  // namespace mohs::cuda
