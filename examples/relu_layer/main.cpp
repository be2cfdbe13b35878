// Runs a layer on activations of which nine in ten are zero, as after a ReLU. Prints a checksum,
// and the seconds that it took.
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

#include "tunings.hpp"

int main() {
  constexpr int kInputs = 256, kOutputs = 256, kPasses = 20;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(0, 1);
  std::vector<float> weights(std::size_t{kInputs} * kOutputs), y(kOutputs);
  for (float& weight : weights) weight = uniform(random);
  std::vector<std::vector<float>> rows(2000, std::vector<float>(kInputs));
  for (std::vector<float>& row : rows) {
    for (float& x : row) x = uniform(random) < 0.1F ? uniform(random) : 0;
  }

  const auto start = std::chrono::steady_clock::now();
  double checksum = 0;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (const std::vector<float>& row : rows) {
      if (!tunewright::tunings::layer::launch(y.data(), row.data(), weights.data(), kInputs,
                                              kOutputs))
        return 1;
      checksum += y[0];
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.3f %.4f\n", checksum, taken.count());
}
