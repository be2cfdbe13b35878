#include "tuner/support/errors.h"
#include "tuner/worker/case_runner.h"
#include "tuner/worker/worker.h"

namespace tunewright::inline worker {
namespace {

class OwnProcess : public Worker {
 public:
  OwnProcess(const Backend& backend, const std::string& uuid)
      : backend_(backend), device_(backend.open(uuid)) {
    runner_.emplace(backend_, *device_, unwatched_);
  }

  Reply ask(Request::Action action, const PackedCase& packed) override {
    if (action == Request::Action::restart)
      throw std::logic_error("a process cannot restart itself");
    Reply reply = runner_->serve({action, packed});
    if (reply.machine_failed) {
      runner_.emplace(backend_, *device_, unwatched_).serve({Request::Action::save_memory, packed});
      reply = runner_->serve({action, packed});
    }
    if (reply.error != Reply::Error::none) throw EnvironmentError(reply.message);
    return reply;
  }

 private:
  const Backend& backend_;
  Heartbeat unwatched_{};
  std::unique_ptr<Device> device_;
  std::optional<CaseRunner> runner_;
};

}  // namespace

std::unique_ptr<Worker> worker_in_own_process(const Backend& backend, const std::string& uuid) {
  return std::make_unique<OwnProcess>(backend, uuid);
}

}  // namespace tunewright::inline worker
