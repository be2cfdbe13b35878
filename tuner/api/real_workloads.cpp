#include "tuner/api/real_workloads.h"

#include <fmt/format.h>

#include "tuner/api/caches.h"
#include "tuner/spec/select.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline api {
namespace {

struct SavedCall {
  std::string kernel;
  NamedValues workload;
  bool has_arguments;
  fs::path folder;
};

// cache/embedded/capture.h writes these.
std::vector<SavedCall> calls_in(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw InputError("there is no folder " + folder.string());
  std::vector<SavedCall> calls;
  for (const fs::path& item : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (item.extension() != ".capture") continue;
    const JsonFile call(item / "call.json", read_file(item / "call.json"));
    const Json::Value& workload = member(call.root(), "workload");
    const auto is_plain = [](const Json::Value& value) {
      return value.isBool() || value.isString() || value.isInt64() ||
             value.type() == Json::realValue;
    };
    if (!workload.isObject() || !std::all_of(workload.begin(), workload.end(), is_plain))
      throw InputError((item / "call.json").string() + " has no 'workload'");
    calls.push_back({text_member(call.root(), "kernel"), named_values_from_json(workload),
                     member(call.root(), "saved") == true, fs::absolute(item)});
  }
  return calls;
}

}  // namespace

void use_captures(std::span<Spec> specs, const fs::path& folder, const Listener& listener) {
  const std::vector<SavedCall> calls = calls_in(folder);
  for (Spec& spec : specs) {
    if (!std::ranges::all_of(spec.arguments, &fs::path::empty, &Argument::expect))
      throw InputError(spec.file.string() +
                       ": an 'expect' file cannot hold for captured inputs; give a 'reference'");
    std::vector<Workload> captured;
    std::set<Workload> too_large;
    for (const SavedCall& call : calls) {
      if (call.kernel != spec.name) continue;
      // A scored axis describes made-up data, so one of its values is enough.
      const Workload workload = workloads_with(spec, call.workload, call.folder)[0];
      if (!call.has_arguments) too_large.insert(workload);
      if (call.has_arguments && spec.captures.emplace(workload, call.folder).second)
        captured.push_back(workload);
    }
    for (const Workload& workload : too_large) {
      if (spec.captures.contains(workload)) continue;
      listener.warn(fmt::format("{} {} was called, but did not fit in TUNEWRIGHT_CAPTURE_MIB",
                                spec.name, to_text(spec.name_workload(workload))));
    }
    if (captured.empty()) {
      throw InputError(
          fmt::format("{} has no saved call of '{}'. Run a program that uses its launcher with "
                      "TUNEWRIGHT_CAPTURE={}",
                      folder.string(), spec.name, folder.string()));
    }
    std::ranges::sort(captured);
    use_workloads(spec, std::move(captured));
  }
}

void use_logged_workloads(std::span<Spec> specs, const std::vector<fs::path>& logs,
                          std::size_t most, const Listener& listener) {
  const LookUpCounts counts = count_look_ups(logs, listener);
  for (Spec& spec : specs) {
    // One workload has a line for each device and each winner that it was given.
    std::map<NamedValues, std::size_t> uses;
    for (const Json::Value& line : counts.lines) {
      if (line["kernel"] == spec.name)
        uses[named_values_from_json(line["workload"])] += line["count"].asUInt64();
    }
    if (uses.empty())
      throw InputError(fmt::format("{} has no look-up of '{}'", logs[0].string(), spec.name));
    std::vector<std::pair<NamedValues, std::size_t>> ranked(uses.begin(), uses.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& used) { return used.second; });
    if (ranked.size() > most) {
      listener.warn(
          fmt::format("{}: taking the {} most used of the log's {} workloads; --top takes more",
                      spec.name, most, ranked.size()));
      ranked.resize(most);
    }
    std::vector<Workload> chosen;
    for (const auto& [workload, count] : ranked)
      std::ranges::move(workloads_with(spec, workload, logs[0]), std::back_inserter(chosen));
    use_workloads(spec, std::move(chosen));
  }
}

}  // namespace tunewright::inline api
