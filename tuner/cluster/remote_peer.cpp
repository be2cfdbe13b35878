#include "tuner/cluster/remote_peer.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "tuner/support/errors.h"

namespace tunewright::inline cluster {
namespace {

class RemoteWorker : public Worker {
 public:
  RemoteWorker(Link& link, std::size_t rank, const Backend& backend, std::string uuid)
      : link_(link), rank_(rank), backend_(backend), uuid_(std::move(uuid)) {}
  RemoteWorker(const RemoteWorker&) = delete;
  RemoteWorker& operator=(const RemoteWorker&) = delete;

  // The next spec's worker must not meet this one on the card.
  ~RemoteWorker() override {
    try {
      if (std::uncaught_exceptions() == 0)
        link_.call(rank_, {Message::Kind::close_worker, serialize(uuid_)});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next call meets it too
    }
  }

  Reply ask(Request::Action action, const PackedCase& packed) override {
    return run({backend_.name, uuid_, action}, packed).reply;
  }

  TrialRuns run_trial(const PackedCase& packed, std::optional<double> best_seconds) override {
    // JSON has no infinity.
    if (best_seconds)
      best_seconds = std::min<double>(*best_seconds, std::numeric_limits<float>::max());
    return run({backend_.name, uuid_, std::nullopt, best_seconds}, packed);
  }

 private:
  TrialRuns run(const RunOrder& order, const PackedCase& packed) {
    while (true) {
      auto [missing, runs] = deserialize<RunReport>(
          link_.call(rank_, {Message::Kind::run, serialize(order), packed.text}).body);
      if (!missing) return std::move(runs);
      link_.call(rank_, {Message::Kind::keep_product, serialize(*missing), read_file(*missing)});
    }
  }

  Link& link_;
  std::size_t rank_;
  const Backend& backend_;
  std::string uuid_;
};

class RemotePeer : public Peer {
 public:
  RemotePeer(std::shared_ptr<Link> link, std::size_t rank)
      : link_(std::move(link)),
        rank_(rank),
        host_info_(deserialize<HostInfo>(link_->call(rank, {Message::Kind::host_info}).body)) {
    link_->name_machine(rank, host_info_.machine);
  }

  const HostInfo& host_info() const override { return host_info_; }

  void throw_if_lost() override { link_->throw_if_failed(); }

  std::vector<DeviceInfo> devices(const Spec& spec) override {
    return deserialize<std::vector<DeviceInfo>>(
        link_->call(rank_, {Message::Kind::devices, serialize(fs::absolute(spec.file))}).body);
  }

  BatchResult compile(const Target& target, const Toolchain& toolchain,
                      std::span<const EntryPoint> entries, CompileCache& cache,
                      const std::stop_token& stop) override {
    const fs::file_time_type started = fs::file_time_type::clock::now();
    const std::vector<const Toolchain*> toolchains = toolchains_of(target);
    const CompileOrder order{
        fs::absolute(target.spec.file),
        target.device,
        static_cast<std::size_t>(std::ranges::find(toolchains, &toolchain) - toolchains.begin()),
        toolchain.description().version,
        toolchain.description().settings,
        {entries.begin(), entries.end()},
        entries[0].source};
    const std::optional<Message> answer =
        link_->call(rank_, {Message::Kind::compile, serialize(order)}, stop);
    if (!answer) return {Status::timed_out};

    auto [result, their_inputs, lasting] = deserialize<CompileReport>(answer->body);
    if (result.builds.empty()) return std::move(result);
    const CompileCache::Inputs inputs = adopt_inputs(their_inputs, cache, started);
    const fs::path product = result.builds[0].ok()
                                 ? cache.keep(result.builds[0].compiled.code.file, answer->bytes)
                                 : fs::path();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      Build& build = result.builds[i];
      build.compiled.code.file = product;
      build.inputs = inputs.files;
      if (lasting) cache.store(CompileCache::request_key(toolchain, entries[i]), build, inputs);
    }
    return std::move(result);
  }

  std::unique_ptr<Worker> worker(const Backend& backend, const std::string& uuid) override {
    return std::make_unique<RemoteWorker>(*link_, rank_, backend, uuid);
  }

 private:
  // Else the search would compare variants of two versions of the code.
  CompileCache::Inputs adopt_inputs(const std::vector<InputFile>& theirs, CompileCache& cache,
                                    fs::file_time_type started) const {
    std::vector<fs::path> files;
    for (const InputFile& input : theirs) {
      if (!cache.is_current(input)) {
        throw EnvironmentError(fmt::format(
            "{} is not the same for {} as for rank 0; all machines need the same sources and "
            "headers, at the same paths",
            input.file.string(), link_->name_of(rank_)));
      }
      files.push_back(input.file);
    }
    return cache.record_inputs(files, started);
  }

  std::shared_ptr<Link> link_;
  std::size_t rank_;
  HostInfo host_info_;
};

}  // namespace

std::unique_ptr<Peer> remote_peer(std::shared_ptr<Link> link, std::size_t rank) {
  return std::make_unique<RemotePeer>(std::move(link), rank);
}

}  // namespace tunewright::inline cluster
