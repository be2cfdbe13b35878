#include "tuner/cluster/rank_work.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/support/errors.h"
#include "tuner/worker/shipment.h"

namespace tunewright::inline cluster {
namespace {

const Toolchain& matching_toolchain(const Target& target, const CompileOrder& order) {
  const Toolchain* toolchain = toolchains_of(target).at(order.toolchain);
  if (toolchain == nullptr) throw EnvironmentError("it lacks rank 0's compiler, " + order.version);
  const Toolchain::Description& own = toolchain->description();
  if (own.version != order.version || own.settings != order.settings) {
    throw EnvironmentError(fmt::format(
        "it would compile with {} ({}), but rank 0 with {} ({}); all ranks need the same spec, "
        "compiler and environment",
        own.version, fmt::join(own.settings, " "), order.version, fmt::join(order.settings, " ")));
  }
  return *toolchain;
}

}  // namespace

CompileCache& RankWork::cache() {
  const std::scoped_lock lock(mutex_);
  return cache_ ? *cache_ : cache_.emplace(context_.compile_settings());
}

const Target& RankWork::target_for(const CompileOrder& order) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(order.spec, order.device.model);
  if (!targets_.contains(key))
    targets_.try_emplace(key, context_.read_spec(order.spec), order.device);
  return targets_.at(key);
}

Message RankWork::answer(const Message& request, const std::stop_token& stop) {
  switch (request.kind) {
    case Message::Kind::host_info: return {.body = serialize(own_host_info())};
    case Message::Kind::devices: {
      const auto spec = deserialize<fs::path>(request.body);
      return {.body = serialize(devices_for(context_.read_spec(spec)))};
    }
    case Message::Kind::compile: return compile(request, stop);
    case Message::Kind::keep_product: return keep_product(request);
    default: return {};
  }
}

Message RankWork::compile(const Message& request, const std::stop_token& stop) {
  make_thread_writes_disposable();
  auto order = deserialize<CompileOrder>(request.body);
  for (EntryPoint& entry : order.entries) entry.source = order.source;
  const Toolchain& toolchain = matching_toolchain(target_for(order), order);
  CompileReport report{compile_batch(toolchain, order.entries, cache(), stop)};
  if (report.result.builds.empty()) return {.body = serialize(report)};

  const Build& first = report.result.builds[0];
  report.inputs = *first.inputs;
  report.lasting = cache().find(CompileCache::request_key(toolchain, order.entries[0])).has_value();
  return {.body = serialize(report),
          .bytes = first.ok() ? read_file(first.compiled.code.file) : ""};
}

std::optional<fs::path> RankWork::own_copy(const fs::path& product) {
  const CompileCache& own = cache();
  const std::scoped_lock lock(mutex_);
  if (const auto known = products_.find(product); known != products_.end()) return known->second;
  std::optional<fs::path> copy = own.find_copy(product);
  if (copy) products_[product] = *copy;
  return copy;
}

Message RankWork::run(const RunOrder& order, const std::string& packed, Worker& worker) {
  auto test = deserialize<Case>(packed);
  for (Executable* code : executables_in(test)) {
    if (code->file.empty()) continue;
    const std::optional<fs::path> copy = own_copy(code->file);
    if (!copy) return {.body = serialize(RunReport{code->file})};
    code->file = *copy;
  }
  const PackedCase here(std::move(test));
  const RunReport report{.runs = order.action ? TrialRuns{worker.ask(*order.action, here)}
                                              : worker.run_trial(here, order.best_seconds)};
  return {.body = serialize(report)};
}

Message RankWork::keep_product(const Message& request) {
  const auto product = deserialize<fs::path>(request.body);
  if (cache().keep(product, request.bytes).filename() != product.filename())
    throw EnvironmentError(product.string() + " was damaged during the run; run the command again");
  return {};
}

}  // namespace tunewright::inline cluster
