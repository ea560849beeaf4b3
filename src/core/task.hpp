#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

// What a workload gives the farm: a source of tasks on rank 0, and engines on every rank.
// Work is measured in a weight of the workload's choosing, roughly in proportion to time.

namespace mohs {

using Bytes = std::string;
using TaskId = std::uint64_t;

struct Task {
  Bytes payload;
  double weight = 0;
};

class TaskSource {
 public:
  TaskSource() = default;
  TaskSource(const TaskSource&) = delete;
  TaskSource& operator=(const TaskSource&) = delete;
  virtual ~TaskSource() = default;

  /// A task of about `weight`. Empty if none can be had until more results are committed.
  virtual std::optional<Task> draw(TaskId id, double weight) = 0;

  /// Called once for each task drawn, in any order. Takes in the task's result and whatever it
  /// left unfinished, together.
  virtual void commit(TaskId id, Bytes&& result) = 0;

  virtual double undrawn_weight() const = 0;
  virtual bool finished() const = 0;

  /// What running tasks would gain from knowing, such as a bound. It is sent to every engine when
  /// it changes. Bulletins and hints may be lost or late: no answer may depend on them.
  virtual Bytes bulletin() const { return {}; }
  virtual void hear(const Bytes& /*hint*/) {}
};

class TaskContext {
 public:
  TaskContext() = default;
  TaskContext(const TaskContext&) = delete;
  TaskContext& operator=(const TaskContext&) = delete;
  virtual ~TaskContext() = default;

  /// The seconds since the task should have come back, finished or not: negative until then, and
  /// infinite once its result is no longer wanted.
  virtual double overrun() = 0;

  /// The source's bulletin, if this task has not seen it yet. Cheap when there is none.
  virtual std::optional<Bytes> news() = 0;

  /// Sends to TaskSource::hear without waiting for the task to end.
  virtual void hint(Bytes hint) = 0;
};

struct TaskResult {
  Bytes payload;
  double finished_share = 1;  ///< Of the task's weight; the rest is in the payload.
};

/// Made, used and destroyed on one thread.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual TaskResult run(const Bytes& task, TaskContext& context) = 0;
};

/// Makes an engine on the numbered GPU, or on the CPU. Several threads call it at once.
using EngineFactory = std::function<std::unique_ptr<Engine>(std::optional<int> gpu)>;

/// Weight a second, to within a factor of ten. The farm measures from there.
struct NominalRates {
  double cpu_thread = 0;
  double gpu = 0;  ///< Of each thread that drives a GPU.
  /// How many of a rank's threads drive its GPU, each with an engine of its own: more than one
  /// where a single core cannot keep it busy. Such engines run at the same time, even across ranks.
  int gpu_threads = 1;
  /// The least weight to ask for on a GPU's behalf, where a smaller task would take as long.
  double least_gpu_task = 0;
};

}  // namespace mohs
