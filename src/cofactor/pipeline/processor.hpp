#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "src/cofactor/methods/recipe.hpp"
#include "src/cofactor/pipeline/workspace.hpp"

namespace mohs::cofactor {

/// A pair takes some 1.5 KB of its memory.
constexpr std::size_t kGpuBatch = std::size_t{1} << 17;
/// So many threads drive one GPU, each with a processor of its own. While one parses or checks, or
/// is in a batch's last rounds with few numbers left, the others keep the GPU full.
constexpr int kGpuThreads = 15;

/// Memory, and the steps of pipeline/steps.hpp over many pairs or pieces. Calls take effect in
/// order, but only upload() and download() wait for them. One thread uses it.
class Processor {
 public:
  Processor() = default;
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  virtual ~Processor() = default;

  /// The count of pairs that keeps it busy.
  virtual std::size_t batch_size() const = 0;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;

  virtual void open_pairs(const Workspace& space, std::uint32_t pairs) = 0;
  virtual void admit_pieces(const Workspace& space, std::uint32_t pieces) = 0;
  /// On the `count` pieces of that class in the current lists.
  virtual void attempt(const Workspace& space, const Attempt& attempt, int size_class,
                       std::uint32_t count) = 0;
  /// All fresh pieces, of which there are at most `most_pieces`.
  virtual void examine_fresh(const Workspace& space, std::uint32_t most_pieces) = 0;
};

using ProcessorFactory = std::function<std::unique_ptr<Processor>()>;

std::unique_ptr<Processor> make_cpu_processor();

}  // namespace mohs::cofactor
