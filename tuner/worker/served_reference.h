// A reference that runs in the program which hosts the tuner, such as a Python function. Workers
// send it their inputs over a Unix socket.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "tuner/device/device.h"
#include "tuner/spec/spec.h"
#include "tuner/support/files.h"

namespace tunewright::inline worker {

// The worker's side, for an Executable of the form `served`.
std::unique_ptr<Program> served_program();

struct ServedArgument {
  BoundArgument about;
  std::vector<std::byte> bytes;  // a scalar's value, or a buffer's content
};

class ReferenceServer {
 public:
  // It writes the outputs in place. What it throws fails the reference, with that message.
  using Function = std::function<void(std::vector<ServedArgument>&)>;

  // `function` runs on a thread of the server, one call at a time.
  explicit ReferenceServer(Function function);
  ReferenceServer(const ReferenceServer&) = delete;
  ReferenceServer& operator=(const ReferenceServer&) = delete;
  ~ReferenceServer();

  // Makes it the spec's reference. Stored trials count only while `version` stays the same.
  void serve(Spec& spec, const std::string& version) const;

 private:
  std::filesystem::path path() const { return folder_.path() / "reference"; }
  void answer(int connection) const;

  Function function_;
  TemporaryFolder folder_;  // which only this user can enter
  FileDescriptor socket_;
  std::jthread thread_;
};

}  // namespace tunewright::inline worker
