#include "src/cli/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace mohs::cli {
namespace {

using Json = nlohmann::ordered_json;

Json count_of(double count) {
  return count < 0x1p63 ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

Json loads_of(const farm::Farm& farm) {
  Json ranks = Json::array();
  auto member = farm.members().begin();
  while (member != farm.members().end()) {
    const int rank = member->rank;
    Json workers = Json::array();
    for (; member != farm.members().end() && member->rank == rank; ++member) {
      workers.push_back({{"device", member->is_gpu ? farm.crews()[rank].gpu : "cpu"},
                         {"tasks", member->load.tasks},
                         {"weight", member->load.weight},
                         {"seconds", member->load.seconds}});
    }
    ranks.push_back(std::move(workers));
  }
  return ranks;
}

}  // namespace

std::string format_report(const std::string& workload, const RunSummary& run,
                          const farm::Farm& farm) {
  Json report = {
      {"workload", workload},
      {"version", MOHS_VERSION},
      {"finished", run.finished},
      {"backend", std::ranges::any_of(farm.crews(), &farm::Ready::has_gpu) ? "cuda" : "cpu"},
      {"ranks", farm.crews().size()},
      {"seconds", run.earlier_seconds + run.seconds}};
  Json this_run = {{"seconds", run.seconds}, {"farm_seconds", run.farm_seconds}};
  for (const auto& [name, count] : run.counts) {
    report[name] = count_of(count);
    this_run[name] = count_of(count - run.earlier_counts.at(name));
  }
  for (const auto& fact : run.facts) {
    std::visit([&](const auto& value) { report[fact.first] = value; }, fact.second);
  }
  this_run["workers"] = loads_of(farm);
  report["this_run"] = std::move(this_run);
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string describe(const farm::Farm& farm, int gpu_threads) {
  std::map<std::string, int> gpus;
  int drivers = 0;
  int threads = 0;
  for (const farm::Ready& crew : farm.crews()) {
    if (crew.has_gpu) ++gpus[crew.gpu];
    drivers += crew.gpu_workers(gpu_threads);
    threads += crew.workers - crew.gpu_workers(gpu_threads);
  }
  const std::size_t ranks = farm.crews().size();
  std::string text = fmt::format("{} rank{}: ", ranks, ranks == 1 ? "" : "s");
  for (const auto& [name, count] : gpus) text += fmt::format("{} x {}, ", count, name);
  if (drivers > std::ranges::count(farm.crews(), true, &farm::Ready::has_gpu)) {
    text += fmt::format("{} driver threads, ", drivers);
  }
  return text + fmt::format("{} CPU thread{}", threads, threads == 1 ? "" : "s");
}

}  // namespace mohs::cli
