// What the coordinator asks of other ranks, and what they answer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tuner/evaluate/peer.h"
#include "tuner/support/codec.h"

namespace tunewright::inline cluster {

struct Message {
  enum class Kind {
    host_info,     // -> HostInfo
    devices,       // a spec's path -> a list of DeviceInfo
    compile,       // CompileOrder -> CompileReport, with the product as bytes
    cancel,        // of the compile with this id; no answer
    run,           // RunOrder, with the packed case as bytes -> RunReport
    keep_product,  // its name, with its bytes
    close_worker,  // a UUID
    answer,        // to the message with this id
    alive,
  };

  Kind kind = Kind::answer;
  std::string body;  // one line
  std::string bytes;
  std::uint64_t id = 0;
  Reply::Error error = Reply::Error::none;  // then `bytes` says what

  std::string pack() const;
  static Message unpack(const std::string& payload);

  friend auto fields(Message& x) { return std::tie(x.kind, x.id, x.error); }
};

struct CompileOrder {
  fs::path spec;
  DeviceInfo device;
  std::size_t toolchain = 0;  // among toolchains_of()
  std::string version;        // these two as the coordinator's toolchain describes itself
  std::vector<std::string> settings;
  std::vector<EntryPoint> entries;
  fs::path source;  // of them all
};

struct CompileReport {
  BatchResult result;
  std::vector<InputFile> inputs;
  bool lasting = false;  // it may be cached
};

struct RunOrder {
  std::string backend;
  std::string uuid;
  std::optional<Request::Action> action;  // nothing: a whole trial
  std::optional<double> best_seconds;
};

struct RunReport {
  std::optional<fs::path> missing_product;  // then nothing has run
  TrialRuns runs;
};

// Some may be null.
inline std::vector<const Toolchain*> toolchains_of(const Target& target) {
  return {target.toolchains.host_code.get(), target.toolchains.variant_code.get()};
}

inline auto fields(DeviceModel& x) {
  return std::tie(x.backend, x.name, x.architecture, x.multiprocessors, x.memory_bytes);
}
inline auto fields(DeviceInfo& x) {
  return std::tie(x.model, x.uuid, x.driver, x.attributes, x.is_cpu, x.has_global_uuid);
}
inline auto fields(CompileOrder& x) {
  return std::tie(x.spec, x.device, x.toolchain, x.version, x.settings, x.entries, x.source);
}
inline auto fields(CompileReport& x) {
  return std::tie(x.result.status, x.result.log, x.result.builds, x.inputs, x.lasting);
}
inline auto fields(RunOrder& x) { return std::tie(x.backend, x.uuid, x.action, x.best_seconds); }
inline auto fields(RunReport& x) { return std::tie(x.missing_product, x.runs); }

}  // namespace tunewright::inline cluster
