#pragma once

#include <concepts>
#include <memory>

#include "runtime/chunks/canvas.hpp"

namespace wayside {

/// One sort of thing in a world, such as paving or bridges. Every feature has three steps:
///
/// 1. Its constructor plans, for the whole world.
/// 2. `pick` gives the inputs of one chunk, as a plain struct, or nothing.
/// 3. `mesh` turns those inputs into meshes. It is static, so it can reach nothing else.
///
/// A chunk's key is the hash of its inputs, so no feature lists what to hash.
template <class Steps>
concept FeatureSteps = requires(const Steps& planned, const Square& square, Canvas& canvas) {
  { planned.pick(square) } -> std::same_as<std::optional<typename Steps::Inputs>>;
  Steps::mesh(*planned.pick(square), canvas);
};

/// Any planned feature. Threads share it.
class Feature {
 public:
  virtual ~Feature() = default;
  virtual void list_inputs(const Square& square, Dependencies& dependencies) const = 0;
  virtual void mesh(const Square& square, Canvas& canvas) const = 0;
};

template <FeatureSteps Steps>
class Planned final : public Feature {
 public:
  explicit Planned(WorldPlan& plan) : steps(plan) {}

  void list_inputs(const Square& square, Dependencies& dependencies) const override {
    dependencies.add(steps.pick(square));
  }
  void mesh(const Square& square, Canvas& canvas) const override {
    if (const auto inputs = steps.pick(square)) Steps::mesh(*inputs, canvas);
  }

  Steps steps;
};

/// Runs a feature's first step.
template <FeatureSteps Steps>
std::unique_ptr<Feature> planned(WorldPlan& plan) {
  return std::make_unique<Planned<Steps>>(plan);
}

}  // namespace wayside
