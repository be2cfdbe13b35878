#include <fmt/format.h>

#include "tuner/api/caches.h"
#include "tuner/cli/subcommand.h"
#include "tuner/report/units.h"

namespace tunewright::inline cli {
namespace {

Json::Value launch_json(const tunings::Launch& launch) {
  if (!launch.known) return {};
  Json::Value json;
  json["grid"] = json_array(std::array{launch.grid.x, launch.grid.y, launch.grid.z});
  json["block"] = json_array(std::array{launch.block.x, launch.block.y, launch.block.z});
  json["shared_bytes"] = launch.shared_bytes;
  return json;
}

std::string answer_text(const Answer& answer) {
  std::string text = fmt::format("match       {}\n", match_name(answer.match));
  if (answer.match == tunings::Match::unsupported)
    return text + fmt::format("because     {}\n", answer.reason);
  text += fmt::format("parameters  {}\n", describe_parameters(answer.parameters));
  if (!answer.derived.empty()) text += fmt::format("derived     {}\n", to_text(answer.derived));
  if (const auto& [known, grid, block, shared_bytes] = answer.launch; known) {
    text += fmt::format("launch      {}x{}x{} blocks of {}x{}x{} threads, {} shared bytes\n",
                        grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes);
  }
  if (!answer.entry)
    return text +
           "because     no entry serves it; `cache show` lists their spans, and which are stale\n";
  return text + fmt::format("tuned for   {} on {}: {} ({})\n", to_text(answer.entry->workload),
                            answer.entry->device.name, format_milliseconds(answer.entry->best_ms),
                            format_speedup(answer.entry->default_ms, answer.entry->best_ms));
}

struct CacheQueryCommand : CacheQuery {
  void declare(Options& options) {
    options.add("file", file, "A .twc file").required();
    options.add("kernel", kernel, "The name in its spec").required();
    options.add("workload", workload, "A value for each axis").shown_as("AXIS=VALUE");
    options.add("--device", device,
                "A model's name, a part of it or its memory, 'here', or such as sm_90:114 [the "
                "cache's only one]");
    options.example("tunewright cache query tunings.twc scale_add T=f32 n=100000",
                    "What would run for a size that was never tuned");
    options.example(
        "tunewright cache query tunings.twc scale_add T=f32 n=100000 --device sm_90:114",
        "The same on a model that the cache lacks");
  }

  ExitStatus run(Console& console) const {
    const Answer answer = query_cache(*this, console.context());
    Json::Value json;
    json["kernel"] = kernel;
    json["match"] = match_name(answer.match);
    json["parameters"] = or_null(answer.parameters);
    json["derived"] = to_json(answer.derived);
    json["launch"] = launch_json(answer.launch);
    json["reason"] = answer.reason.empty() ? Json::Value() : answer.reason;
    json["entry"] = or_null(answer.entry);
    console.print(json, answer_text(answer));
    return answer.entry ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CacheQueryCommand> kCacheQuery("cache query",
                                                "Show what production would run for a workload");

}  // namespace
}  // namespace tunewright::inline cli
