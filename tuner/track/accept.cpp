#include "tuner/track/accept.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"
#include "tuner/support/plain_spaces.h"
#include "tuner/track/check.h"

namespace tunewright::track {
namespace {

bool name_matches(const std::string& pattern, const std::string& name) {
  const std::string wanted = with_plain_spaces(pattern), plain = with_plain_spaces(name);
  // A pattern may hold an NVBench device's index, as the program prints it.
  return wanted == plain || fnmatch(wanted.c_str(), plain.c_str(), 0) == 0 ||
         fnmatch(without_device_index(wanted).c_str(), plain.c_str(), 0) == 0;
}

struct Acceptor : AcceptRequest {
  bool selects(const History::Benchmark& benchmark) const {
    return name_matches(device, benchmark.device) &&
           std::ranges::any_of(patterns,
                               [&](const auto& one) { return name_matches(one, benchmark.name); });
  }

  // A slip of the hand must not pass for an acceptance.
  void check_names(const History& history) const {
    std::vector<std::string> names, devices;
    for (const History::Benchmark& benchmark : history.benchmarks) {
      if (devices.empty() || devices.back() != benchmark.device)
        devices.push_back(benchmark.device);
      if (name_matches(device, benchmark.device)) names.push_back(benchmark.name);
    }
    if (names.empty()) throw InputError(unknown_name("device", device, devices));
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(names,
                               [&](const auto& name) { return name_matches(pattern, name); })) {
        throw InputError(
            fmt::format("no benchmark is called '{}'; end it in * to match by its start", pattern));
      }
    }
  }

  void rename(const History& history, HistoryWriter& writer,
              std::vector<Accepted>& accepted) const {
    for (const History::Benchmark& from : history.benchmarks) {
      if (!selects(from)) continue;
      if (patterns != std::vector{from.name} || from.name == new_name) {
        throw InputError("--renamed-to takes one old name, in full, and another new one");
      }
      for (const History::Benchmark& to : history.benchmarks) {
        if (to.device != from.device || to.name != new_name) continue;
        writer.rename(history, from, to);
        // Noted at a run after its last good one, this would also accept that it fails.
        const std::size_t run = to.series.empty() ? 0 : to.series.at(kRealTime).runs.front();
        writer.accept(history, to, {std::nullopt, run, 0, "was " + from.name + ": " + note});
        accepted.push_back({from.name, from.device, "renamed"});
      }
    }
    if (accepted.empty())
      throw InputError("no run on its device has a benchmark '" + *new_name + "'");
  }

  void accept(const History& history, const std::vector<Metric>& metrics, HistoryWriter& writer,
              std::vector<Accepted>& accepted) const {
    const Check check = check_history(history, metrics);
    for (const JudgedSeries& judged : check.series) {
      if (!selects(*judged.benchmark) || judged.findings.empty()) continue;
      const Finding& found = judged.findings.back();
      if (found.status == Finding::Status::improvement) continue;
      const auto [index, level] =
          present_level(judged.series->values, judged.changes, found.change, judged.metric);
      writer.accept(history, *judged.benchmark,
                    {judged.metric.name, judged.series->runs[index], level, note});
      accepted.push_back({judged.benchmark->name, judged.benchmark->device, found.status_name(),
                          judged.metric.name});
    }
    for (const Absence& absence : check.absences) {
      if (!selects(*absence.benchmark)) continue;
      writer.accept(history, *absence.benchmark, {std::nullopt, absence.run, 0, note});
      accepted.push_back({absence.benchmark->name, absence.benchmark->device,
                          absence.failed ? "failed" : "missing"});
    }
  }
};

}  // namespace

std::vector<Accepted> accept_findings(const AcceptRequest& request,
                                      const std::filesystem::path& database, const History& history,
                                      const std::vector<Metric>& metrics) {
  if (request.note.empty()) throw InputError("--note must say why");
  const Acceptor acceptor{request};
  acceptor.check_names(history);
  HistoryWriter writer(database);
  std::vector<Accepted> accepted;
  if (request.new_name) {
    acceptor.rename(history, writer, accepted);
  } else {
    acceptor.accept(history, metrics, writer, accepted);
  }
  writer.commit();
  return accepted;
}

}  // namespace tunewright::track
