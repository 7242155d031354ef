// The main function of a worker process. remote_worker.cpp is the other end.

#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <sys/resource.h>

#include "builtin/pitfalls/pitfalls.hpp"
#include "isolation/channel.hpp"
#include "isolation/process.hpp"
#include "warpgauge/bench/catalogue.hpp"
#include "warpgauge/run.hpp"

namespace warpgauge::bench {
namespace {

/// Ends the worker as soon as its supervisor has gone, even in the middle of a hung case.
void follow_supervisor(int descriptor) {
  std::thread([descriptor] {
    pollfd closed{.fd = descriptor, .events = POLLRDHUP, .revents = 0};
    while (poll(&closed, 1, -1) <= 0) {
    }
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

Json answer(Worker& worker, const Json& request) {
  const std::string ask = request.at("ask");
  if (ask == "inventory") return worker.inventory();
  if (ask == "calibrate") return worker.calibrate();
  if (ask == "plan") return worker.plan(request.at("request"));
  if (ask == "check") return worker.check(request.at("case"));
  if (ask == "sample") return worker.sample(request.at("turn"));
  if (ask == "finish") return worker.finish(request.at("slot"));
  if (ask == "open") {
    worker.open(request.at("job"));
  } else if (ask == "start") {
    worker.start(request.at("slot"), request.at("case"));
  } else {
    throw MachineError("this program's worker does not know the request '" + ask + "'");
  }
  return nullptr;
}

Json reply_to(Worker& worker, const Json& request) {
  try {
    return {{"answer", answer(worker, request)}};
  } catch (const CaseFailure& failure) {
    return {{"error", "case"},
            {"verdict", failure.verdict},
            {"cause", failure.cause},
            {"message", failure.what()}};
  } catch (const UsageError& error) {
    return {{"error", "usage"}, {"message", error.what()}};
  } catch (const std::bad_alloc&) {
    return {{"error", "machine"}, {"message", "out of memory"}};
  } catch (const MachineError& error) {
    return {{"error", "machine"}, {"message", error.what()}};
  } catch (const std::system_error& error) {
    return {{"error", "machine"}, {"message", error.what()}};  // such as a thread that cannot start
  } catch (const std::exception& error) {
    return {{"error", "unexpected"}, {"message", error.what()}};
  }
}

}  // namespace

int serve_as_worker(const std::function<Registry(const Settings&)>& make_registry) {
  if (fcntl(Process::channel_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw UsageError(std::string(worker_argument) + " is for the program's own use");
  }
  follow_supervisor(Process::channel_descriptor);
  // It is never closed, or the thread above would end this process before a profiler has reported.
  static Channel& channel = *new Channel(Process::channel_descriptor);
  const rlimit no_core{0, 0};  // A crash is a verdict here, and --no-isolate serves debuggers.
  setrlimit(RLIMIT_CORE, &no_core);

  const Settings settings = channel.receive().at("settings");
  const Registry registry = make_registry(settings);
  const auto worker = make_local_worker(registry, settings, ProcessOwner::worker);
  for (Json request = channel.receive(); !request.is_null(); request = channel.receive()) {
    const Json reply = reply_to(*worker, request);
    std::fflush(stdout);  // What a variant printed must not be lost with a later crash.
    channel.send(reply);
  }
  return 0;
}

}  // namespace warpgauge::bench

void warpgauge::serve_if_worker(int argc, char** argv, const Registry* registry) {
  if (argc < 2 || std::string_view(argv[1]) != bench::worker_argument) return;
  std::exit(bench::serve_as_worker([registry](const bench::Settings& settings) {
    if (settings.gallery) return bench::pitfall_registry();
    return registry != nullptr ? *registry : bench::program_registry();
  }));
}
