#pragma once

#include <optional>
#include <ranges>

#include "runtime/bind/job.hpp"
#include "runtime/chunks/fields.hpp"
#include "runtime/geometry/digest.hpp"

namespace wayside {

/// An input that only words a message or decides whether the build fails. It is not hashed.
template <class T>
struct ForMessages {
  T value = {};
};

/// Walks a chunk's inputs, and hashes all that they hold. It takes numbers, texts, rules, formulas
/// and materials; containers and plain structs of those; and any class with a `list_in` method.
/// Anything else, such as a pointer into the plan, does not compile.
class Dependencies {
 public:
  explicit Dependencies(const Job& job) : job_(job) {}

  template <class... Inputs>
  void add(const Inputs&... inputs) {
    (add_one(inputs), ...);
  }

  /// Says that meshing will need a road part's outline and pads, which are made only on demand.
  void require_part(std::uint32_t part) { parts_.push_back(part); }

  [[nodiscard]] Key key() const { return digest_.key(); }
  [[nodiscard]] std::vector<std::uint32_t> required_parts() && { return std::move(parts_); }

 private:
  template <class T>
  void add_one(const ForMessages<T>& /*unhashed*/) {}
  template <class T>
  void add_one(const Formula<T>& formula) {
    digest_.add(job_.digests.of(*formula.property));
  }
  template <class T>
  void add_one(const std::optional<T>& input) {
    digest_.add(input.has_value());
    if (input) add_one(*input);
  }
  void add_one(const Rule& rule) { digest_.add(job_.digests.of(rule)); }
  void add_one(const Material* material) {
    if (material != nullptr) add_one(job_.materials.rule_of(material));
  }
  void add_one(const Box2& box) { digest_.add(box.min(), box.max()); }

  template <class Input>
  void add_one(const Input& input) {
    if constexpr (requires { input.list_in(*this); }) {
      input.list_in(*this);
    } else if constexpr (requires {
                           { *input } -> std::same_as<const Rule&>;
                         }) {
      add_one(*input);
    } else if constexpr (std::is_arithmetic_v<Input> || std::is_enum_v<Input> ||
                         std::is_convertible_v<Input, std::string_view> ||
                         std::is_base_of_v<Eigen::EigenBase<Input>, Input>) {
      digest_.add(input);
    } else if constexpr (std::ranges::sized_range<Input>) {
      digest_.add(std::ranges::size(input));
      for (const auto& item : input) add_one(item);
    } else {
      static_assert(std::is_aggregate_v<Input>, "this input cannot be hashed");
      visit_fields(input, [this](const auto&... fields) { this->add(fields...); });
    }
  }

  const Job& job_;
  Digest digest_;
  std::vector<std::uint32_t> parts_;
};

}  // namespace wayside
