// The cub_* specs, from `tune` to a user's program.
#include <fmt/format.h>

#include "tests/production/gpu_consumer.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

class CubConsumer : public GpuConsumer {
 protected:
  void tune_and_bench(const std::string& spec, const Command& workload) {
    install();
    fs::create_directory(path("app"));
    tune_and_export(spec, workload + Command{"--budget=3"});
    EXPECT_EQ(query("SELECT count(*) FROM trials WHERE status != 'ok'"), "0");
    EXPECT_THAT(
        must(Command{tool_, "bench", spec, "--cache=app/tunings.twc", "--benchmark_min_time=1x"} +
             workload),
        ::testing::AllOf(HasSubstr("/cub/"), HasSubstr("match=exact"),
                         ::testing::Not(HasSubstr("ERROR"))));
  }

  // `call` is given `storage` and `bytes`, and the 9001 managed floats `in` and `out`.
  std::string run_call(const std::string& header, const std::string& call,
                       const std::string& printed) {
    write("app/main.cu", fmt::format(R"(#include <cstdio>
      #include {}
      #include "tunings.hpp"
      using namespace tunewright;
      int main() {{
        float *in, *out;
        cudaMallocManaged(&in, 8 * 9001), cudaMallocManaged(&out, 8 * 9001);
        for (int i = 0; i < 2 * 9001; ++i) in[i] = i * 7 % 100 - 30;
        int* count = reinterpret_cast<int*>(out + 2 * 9000);
        void* storage = nullptr;
        std::size_t bytes = 0;
        for (int pass = 0; pass < 2; ++pass) {{
          if (const int error = {}) return error;
          cudaMalloc(&storage, bytes);
        }}
        cudaDeviceSynchronize();
        std::printf("%g %g", {});
        (void)count;
      }})",
                                     header, call, printed));
    write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(App CUDA)
find_package(Tunewright REQUIRED)
add_executable(program main.cu)
tunewright_add_tunings(program CACHE tunings.twc)
tunewright_use_cub(program))");
    const std::string number = gpu_.model.architecture.substr(3);
    if (std::stoi(number) >= 90) gpu_.model.architecture += "a";
    configure_for_gpu("-O3");
    EXPECT_THAT(build(), ::testing::Not(HasSubstr("stale")));
    return must({"build/program"});
  }

  void expect_shipped(const std::string& name, const std::string& call, const std::string& printed,
                      const std::string& expected) {
    tune_and_bench("cub_" + name, {"--workload=T=f32", "--workload=n=9001"});
    EXPECT_EQ(run_call("<tunewright/kernels/cub/" + name + ".cuh>", call, printed), expected);
    EXPECT_THAT(verdicts("build/program"), ::testing::Each("0 confirmed"));
  }
};

// As in docs/kernels/cub.md.
TEST_F(CubConsumer, AFewLinesTuneAUsersTypeAndOperator) {
  write("app/bounds.cuh", R"(#include <tunewright/kernels/cub/reduce.cuh>
    struct Bounds { float low, high; };
    struct Widen {
      static Bounds identity() { return {INFINITY, -INFINITY}; }
      __host__ __device__ Bounds operator()(Bounds a, Bounds b) const { return {fminf(a.low, b.low), fmaxf(a.high, b.high)}; }
    };)");
  write("app/bounds.yaml", R"(extends: cub_reduce
name: bounds
source: bounds.cuh
derived: {Stored: f32x2, Item: "'Bounds'", Op: "'Widen'"}
workloads: {n: 9001})");
  tune_and_bench("app/bounds.yaml", {});
  EXPECT_EQ(run_call("\"bounds.cuh\"",
                     "DeviceReduce<tunings::bounds::Tunings>::Reduce(storage, bytes, (const "
                     "Bounds*)in, (Bounds*)out, 9001, Widen(), Widen::identity())",
                     "out[0], out[1]"),
            "-30 69");
  EXPECT_THAT(verdicts("build/program"), ::testing::Each("0 confirmed"));
}

TEST_F(CubConsumer, AnOlderCcclIsNamedWithTheWayToANewer) {
  write("old/cub/version.cuh", "#define CUB_VERSION 300001");
  const Outcome refused = run("TUNEWRIGHT_CCCL=old tune cub_scan --db results.db");
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, ::testing::AllOf(HasSubstr("cub_scan needs CCCL 3.5.0 or later"),
                                            HasSubstr("has 3.0.1"), HasSubstr("pip install")));
  const Outcome listed = run("TUNEWRIGHT_CCCL=old bench cub_scan axpy --benchmark_list_tests");
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.out,
              ::testing::AllOf(HasSubstr("axpy/"), ::testing::Not(HasSubstr("cub_scan/"))));
}

TEST_F(CubConsumer, FullReduceShips) {
  expect_shipped("reduce",
                 "DeviceReduce<tunings::cub_reduce::Tunings>::Sum(storage, bytes, (const "
                 "float*)in, out, 9001)",
                 "out[0], 0.0", "175470 0");
}

TEST_F(CubConsumer, FullScanShips) {
  expect_shipped("scan",
                 "DeviceScan<tunings::cub_scan::Tunings>::ExclusiveScan(storage, bytes, (const "
                 "float*)in, out, cuda::std::plus<>(), 0.f, 9001)",
                 "out[2], out[9000]", "-53 175500");
}

TEST_F(CubConsumer, FullSelectShips) {
  expect_shipped("select",
                 "DeviceSelect<tunings::cub_select::Tunings>::If(storage, bytes, (const float*)in, "
                 "out, count, 9001, cub_specs::SelectsHalf())",
                 "out[1], 1.0 * *count", "-23 2701");
}

TEST_F(CubConsumer, FullReduceByKeyShips) {
  expect_shipped("reduce_by_key",
                 "DeviceReduceByKey<tunings::cub_reduce_by_key::Tunings>::ReduceByKey(storage, "
                 "bytes, (const unsigned*)in, (unsigned*)in + 9001, (const float*)in, out, count, "
                 "cuda::std::plus<>(), 9001)",
                 "out[1], 1.0 * *count", "-23 9001");
}

TEST_F(CubConsumer, FullMergeSortShips) {
  expect_shipped("merge_sort",
                 "DeviceMergeSort<tunings::cub_merge_sort::Tunings>::StableSortKeysCopy(storage, "
                 "bytes, (const float*)in, out, 9001, cuda::std::less<>())",
                 "out[0], out[9000]", "-30 69");
}

}  // namespace
}  // namespace tunewright
