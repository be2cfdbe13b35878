// What a strategy searches: a spec's space, or the rows of a recorded table. It holds no times.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tuner/space/space.h"

namespace tunewright::inline search {

// For each parameter, the position of a configuration's value among its values.
using Levels = std::vector<std::size_t>;

// A digest for looking levels up.
std::uint64_t key_of(const Levels& levels);

class Domain {
 public:
  virtual ~Domain() = default;

  virtual const std::vector<Parameter>& parameters() const = 0;
  virtual Levels levels(Point point) const = 0;

  // These give valid points only.
  virtual std::optional<Point> find(const Levels& levels) const = 0;
  virtual std::optional<Point> first_from(Point point) const = 0;
  virtual std::optional<Point> sample(std::uint64_t seed, std::uint64_t draw) const = 0;

  // Nothing if there may be more than `limit`.
  virtual std::optional<std::vector<Point>> list(std::size_t limit) const = 0;
};

class SpaceDomain : public Domain {
 public:
  SpaceDomain(const Spec& spec, const Space& space) : spec_(spec), space_(space) {}

  const std::vector<Parameter>& parameters() const override { return spec_.parameters; }
  Levels levels(Point point) const override;
  std::optional<Point> find(const Levels& levels) const override;
  std::optional<Point> first_from(Point point) const override;
  std::optional<Point> sample(std::uint64_t seed, std::uint64_t draw) const override {
    return space_.sample(seed, draw);
  }
  std::optional<std::vector<Point>> list(std::size_t limit) const override {
    return space_.list(limit);
  }

 private:
  const Spec& spec_;
  const Space& space_;
};

// The valid points that differ from `point` in one parameter, and where a constraint forbids such a
// move, some that differ in two.
std::vector<Point> neighbours(const Domain& domain, Point point);

}  // namespace tunewright::inline search
