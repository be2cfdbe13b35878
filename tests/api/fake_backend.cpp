#include "tests/api/fake_backend.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "tuner/backends/host/host_backend.h"

namespace tunewright {
namespace {

struct FakeClock : Timer {
  std::size_t cache_bytes() const override { return 0; }
  void flush_cache(std::size_t /*bytes*/) override {}
  void start(bool /*gated*/, double /*delay_seconds*/) override { seconds = 0; }
  Reading stop() override { return {seconds * std::uniform_real_distribution(0.99, 1.01)(random)}; }
  double tick_seconds() override { return 1e-12; }

  double seconds = 0;
  std::map<int, int> launches;  // by id
  std::mt19937_64 random{1};    // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
};

class FakeProgram : public Program {
 public:
  explicit FakeProgram(FakeClock& clock) : clock_(clock) {}

  void launch(const Call& /*call*/, std::span<void*> slots) override {
    float* y = *static_cast<float**>(slots[0]);
    const float* x = *static_cast<float**>(slots[1]);
    for (int i = 0; i < *static_cast<int*>(slots[2]); ++i) y[i] = 2 * x[i];
    const bool is_early = ++clock_.launches[*static_cast<int*>(slots[3])] <= 16;
    const double microseconds = *static_cast<double*>(slots[is_early ? 4 : 5]);
    if (microseconds < 0) std::abort();
    clock_.seconds += microseconds * 1e-6;
  }

 private:
  FakeClock& clock_;
};

class FakeDevice : public Device {
 public:
  std::unique_ptr<Program> load(const Executable& /*code*/) override {
    return std::make_unique<FakeProgram>(clock_);
  }
  Memory allocate(std::size_t bytes) override { return host_->allocate(bytes); }
  void write(std::byte* to, std::span<const std::byte> from) override { host_->write(to, from); }
  void read(Region to, const std::byte* from) override { host_->read(to, from); }
  void copy(Region to, const std::byte* from) override { host_->copy(to, from); }
  void plain_copy(Region to, const std::byte* from) override {
    copy(to, from);
    clock_.seconds += 1e-6;
  }
  void set(Region region, unsigned char value) override { host_->set(region, value); }
  void fill(std::byte* to, std::uint64_t count, const Pattern& pattern) override {
    host_->fill(to, count, pattern);
  }
  Mismatches compare(const std::byte* actual, const std::byte* expected, std::uint64_t count,
                     Encoding encoding, Tolerance tolerance) override {
    return host_->compare(actual, expected, count, encoding, tolerance);
  }
  double magnitude(const std::byte* elements, std::uint64_t count, Encoding encoding) override {
    return host_->magnitude(elements, count, encoding);
  }
  void synchronize() override {}
  Timer& timer(std::span<const Region> /*regions*/) override { return clock_; }

 private:
  std::unique_ptr<Device> host_ = open_host_device();
  FakeClock clock_;
};

class FakeToolchain : public Toolchain {
 public:
  using Toolchain::Toolchain;

  const Description& description() const override { return description_; }
  std::vector<fs::path> system_folders() const override { return {}; }
  Plan prepare(const fs::path& folder, const EntryPoint& /*model*/,
               std::span<const EntryPoint> /*entries*/) const override {
    replace_file(folder / kDependencyFile, "batch:");
    replace_file(folder / "batch.fake", "no code");
    return {.product = "batch.fake"};
  }
  std::vector<Compiled> inspect(const fs::path& /*folder*/, std::span<const EntryPoint> entries,
                                const std::string& /*log*/) const override {
    return std::vector<Compiled>(entries.size());
  }

 private:
  Description description_{"fake 1", {}, 1, 64};
};

class FakeBackend : public Backend {
 public:
  FakeBackend() {
    name = title = "fake";
    margin = {.relative = 0.03};
  }

  std::vector<DeviceInfo> describe() const override {
    const DeviceModel model{name, "Fake", "fake_1", 1, std::int64_t{1} << 30};
    return {{.model = model, .uuid = "fake-0", .attributes = model_attributes(model)}};
  }
  Toolchains toolchains(const Spec& spec, const DeviceInfo& /*target*/) const override {
    return {std::make_unique<FakeToolchain>(spec)};
  }
  std::unique_ptr<Device> open(const std::string& /*uuid*/) const override {
    return std::make_unique<FakeDevice>();
  }
  std::unique_ptr<Device> open_host() const override { return open_host_device(); }
};

}  // namespace

std::unique_ptr<Context> fake_context(const fs::path& compile_cache, Listener listener) {
  std::vector<std::unique_ptr<Backend>> backends = standard_backends();
  backends.push_back(std::make_unique<FakeBackend>());
  auto context =
      std::make_unique<Context>(std::move(backends), own_executable(), std::move(listener));
  context->compile_cache_folder = compile_cache;
  return context;
}

std::string fake_spec(const std::string& keys, const std::string& first, const std::string& later) {
  return fmt::format(R"(name: f
backend: fake
source: f.fake
function: f
template: []
arguments:
  - {{name: y, type: f32, size: n, role: out}}
  - {{name: x, type: f32, size: n, role: in}}
  - {{name: n, type: i32, value: n}}
  - {{name: id, type: i32, value: id}}
  - {{name: first, type: f64, value: "{}"}}
  - {{name: later, type: f64, value: "{}"}}
{}
)",
                     first, later, keys);
}

}  // namespace tunewright

int main(int argc, char** argv) {
  if (const auto status =
          tunewright::run_helper({argv + 1, argv + argc}, *tunewright::fake_context({})))
    return *status;
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
