#include "tuner/backends/cuda/cuda_backend.h"

#include "tuner/backends/cuda/architectures.h"
#include "tuner/backends/cuda/fatbin.h"
#include "tuner/backends/host/host_backend.h"

extern "C" const char tunewright_prelude_signatures[];
extern "C" const char tunewright_header_launcher_cuda[];

namespace tunewright::inline cuda_backend {
namespace {

// In a kernel's namespace these hide the devices that all kernels share, which lack its attributes.
constexpr std::string_view kOwnCudaDevice = R"(#ifdef TUNEWRIGHT_THIS_GPU_H
inline const Device& completed(const Device& device) {
  return detail::cuda_device_for<generated::Kernel>(device);
}
inline const Device& cuda_device() { return completed(tunings::cuda_device()); }
#else
inline const Device& completed(const Device& device) { return device; }
#endif

)";

std::string cuda_vector_type(DataType type) {
  // In the order of ScalarType.
  constexpr std::array kStems{"char",  "short",  "int",  "longlong",
                              "uchar", "ushort", "uint", "ulonglong"};
  const std::string lanes = std::to_string(type.lanes);
  switch (type.scalar) {
    case ScalarType::f16: return type.lanes == 2 ? "__half2" : "";
    case ScalarType::bf16: return type.lanes == 2 ? "__nv_bfloat162" : "";
    case ScalarType::f32: return "float" + lanes;
    case ScalarType::f64: return "double" + lanes;
    case ScalarType::boolean: return "";
    case ScalarType::e4m3:
    case ScalarType::e5m2:
      return type.lanes == 3 ? "" : "__nv_fp8x" + lanes + "_" + std::string(info(type.scalar).name);
    default: return kStems.at(static_cast<std::size_t>(type.scalar)) + lanes;
  }
}

class CudaBackend : public Backend {
 public:
  CudaBackend() {
    name = "cuda";
    title = "CUDA";
    launches_kernels = has_nvrtc = cross_compiles = takes_any_address = has_streams = true;
    has_graphs = has_cccl = true;
    half_type = "__half";
    bfloat_type = "__nv_bfloat16";
    e4m3_type = "__nv_fp8_e4m3";
    e5m2_type = "__nv_fp8_e5m2";
    own_vector_type = cuda_vector_type;
    margin = {.relative = 0.01, .seconds = 0.1e-6};
    prelude = tunewright_prelude_signatures;
    header = {.macro = "TUNEWRIGHT_THIS_GPU_H",
              .device = "cuda_device()",
              .device_completion = kOwnCudaDevice,
              .stream_type = "cudaStream_t",
              .status_type = "cudaError_t",
              .has_narrow_float_types = true,
              .clear =
                  "if (const int error = cudaMemsetAsync({}.address, 0, {}, stream)) return "
                  "{{found.match(), error}};",
              .capture = "capture_after(stream, ",
              .headers_by_word = {{"", "cuda_runtime_api.h"},
                                  {"__half>", "cuda_fp16.h"},
                                  {"__nv_bfloat16>", "cuda_bf16.h"},
                                  {"__nv_fp8_e", "cuda_fp8.h"}},
              .launcher_support = tunewright_header_launcher_cuda};
  }

  std::vector<DeviceInfo> describe() const override { return describe_cuda_devices(); }
  Attribute query(const std::string& uuid, std::uint32_t number) const override {
    return query_cuda_attribute(uuid, number);
  }
  Toolchains toolchains(const Spec& spec, const DeviceInfo& target) const override {
    return cuda_toolchains(spec, target.model);
  }
  int run_compiler_job() const override { return run_nvrtc_job(); }
  std::unique_ptr<Device> open(const std::string& uuid) const override {
    return open_cuda_device(uuid);
  }
  std::unique_ptr<Device> open_host() const override { return open_host_device(); }
  VariantTargets variant_targets(const Spec& spec, const std::set<std::string>& won_on,
                                 bool is_fallback,
                                 const std::vector<std::string>& asked) const override {
    return nvcc_targets(spec.flags, won_on, is_fallback, asked);
  }
  std::optional<MachineCode> machine_code_in(std::string_view binary) const override {
    return machine_code_in_fatbins(binary);
  }
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend() { return std::make_unique<CudaBackend>(); }

}  // namespace tunewright::inline cuda_backend
