#include "tuner/cluster/rank_service.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>

#include "tuner/cluster/frames.h"
#include "tuner/cluster/rank_work.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline cluster {
namespace {

// A worker dies with the thread that started it, so each has one for life.
class WorkerThread {
 public:
  using Job = std::function<void(Worker&)>;

  WorkerThread(const Context& context, const Backend& backend, const std::string& uuid)
      : thread_([&, uuid](const std::stop_token& stop) {
          const InterruptScope interruptible(context.stop, stop);
          serve(backend, uuid, stop);
        }) {}

  void post(Job job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    posted_.notify_one();
  }

 private:
  void serve(const Backend& backend, const std::string& uuid, const std::stop_token& stop) {
    try {
      const std::unique_ptr<Worker> worker = start_worker(backend, uuid);
      while (const Job job = next_job(stop)) job(*worker);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the unwinding kills the worker
    }
  }

  Job next_job(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [&] { return !jobs_.empty(); })) return {};
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

// The thread that reads never writes: the relay may itself be waiting to write.
class RankService {
 public:
  RankService(int socket, const Context& context)
      : socket_(socket),
        context_(context),
        work_(context),
        pulse_([this](const std::stop_token& stop) { beat(stop); }) {}
  RankService(const RankService&) = delete;
  RankService& operator=(const RankService&) = delete;
  ~RankService() {
    for (const auto& [id, errand] : errands_) errand.stop.request_stop();
  }

  void run() {
    while (const std::optional<Frame> frame = read_frame(socket_)) {
      std::erase_if(errands_, [](const auto& errand) {
        return errand.second.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      take(Message::unpack(frame->payload));
    }
  }

 private:
  struct Errand {
    std::stop_source stop;
    std::future<void> done;
  };

  void take(const Message& request) {
    if (request.kind == Message::Kind::run) return post_to_worker(request);
    if (request.kind == Message::Kind::cancel) {
      if (errands_.contains(request.id)) errands_.at(request.id).stop.request_stop();
      return;
    }
    if (request.kind == Message::Kind::close_worker)
      workers_.erase(deserialize<std::string>(request.body));
    Errand& errand = errands_[request.id];
    errand.done = std::async(std::launch::async, [=, this, stop = errand.stop.get_token()] {
      respond(request.id, [&] { return work_.answer(request, stop); });
    });
  }

  void post_to_worker(const Message& request) {
    const auto order = deserialize<RunOrder>(request.body);
    WorkerThread& thread =
        workers_.try_emplace(order.uuid, context_, context_.backend(order.backend), order.uuid)
            .first->second;
    thread.post([=, this](Worker& worker) {
      respond(request.id, [&] { return work_.run(order, request.bytes, worker); });
    });
  }

  void respond(std::uint64_t id, const std::function<Message()>& work) {
    Message answer;
    try {
      answer = work();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      const bool of_input = dynamic_cast<const InputError*>(&error) != nullptr ||
                            dynamic_cast<const ExpressionError*>(&error) != nullptr;
      answer = {.bytes = error.what(),
                .error = of_input ? Reply::Error::input : Reply::Error::environment};
    }
    answer.id = id;
    send(answer);
  }

  void beat(const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any never;
    while (!stop.stop_requested()) {
      send({Message::Kind::alive});
      never.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
    }
  }

  void send(const Message& message) {
    const Frame frame{Frame::Kind::message, 0, message.pack()};
    const std::scoped_lock lock(sending_);
    write_frame(socket_, frame);
  }

  int socket_;
  const Context& context_;
  std::mutex sending_;
  RankWork work_;
  std::map<std::uint64_t, Errand> errands_;      // by the request's id
  std::map<std::string, WorkerThread> workers_;  // by UUID
  std::jthread pulse_;
};

}  // namespace

void serve_coordinator(int socket, const Context& context) { RankService(socket, context).run(); }

}  // namespace tunewright::inline cluster
