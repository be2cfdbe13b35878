#include "tuner/backends/cuda/cuda_graph.h"

#include <memory>
#include <string>

#include "tuner/device/device.h"
#include "tuner/judge/status.h"

namespace tunewright::inline cuda_backend {
namespace {

using CudaGraph = Owned<CUgraph, &Driver::cuGraphDestroy>;

[[noreturn]] void refuse_graph(const std::string& cause) {
  throw VariantFailure(Status::launch_failed,
                       "it cannot be recorded in a CUDA graph (" + cause +
                           "). With `mode: graph`, a function must queue all its work on the given "
                           "stream, and neither wait for it nor call cudaMalloc");
}

CUresult end_capture(CUstream stream, CudaGraph& graph) {
  CUgraph recorded = nullptr;
  const CUresult code = driver().cuStreamEndCapture(stream, &recorded);
  graph.reset(recorded);
  return code;
}

}  // namespace

std::function<void()> capture_graph(const CudaContext& context, const std::function<void()>& work) {
  CUstream stream = context.stream();
  CudaGraph graph;
  TUNEWRIGHT_CUDA(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  try {
    work();
  } catch (const std::exception& error) {
    // The same call has just worked outside a graph.
    end_capture(stream, graph);
    refuse_graph(error.what());
  }
  if (const CUresult code = end_capture(stream, graph)) refuse_graph(error_name(code));

  CUgraphExec made = nullptr;
  TUNEWRIGHT_CUDA(cuGraphInstantiateWithFlags, &made, graph.get(), 0);
  const std::shared_ptr executable = Owned<CUgraphExec, &Driver::cuGraphExecDestroy>(made);
  // The first launch would else do this, and be timed with it.
  TUNEWRIGHT_CUDA(cuGraphUpload, made, stream);
  return [executable, stream] { TUNEWRIGHT_CUDA(cuGraphLaunch, executable.get(), stream); };
}

}  // namespace tunewright::inline cuda_backend
