#include "runtime/features/street_field/street_field.hpp"

namespace wayside {
namespace {

/// The crosses that show which ways a town's streets run.
class StreetField {
 public:
  explicit StreetField(const WorldPlan& plan) : plan_(plan) {}

  struct Inputs {
    std::vector<FieldMark> marks;
    GroundExcerpt ground;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    std::vector<FieldMark> marks;
    Box2 bounds;
    for (const FieldMark& mark : plan_.site.field_marks) {
      if (!square.area.contains(mark.position)) continue;
      marks.push_back(mark);
      bounds.extend(box_around(mark.position, 2 * mark.axis.norm()));
    }
    if (marks.empty()) return std::nullopt;
    return Inputs{std::move(marks), {plan_, bounds}};
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const Earthworks& ground = canvas.earthworks(inputs.ground);
    for (const FieldMark& mark : inputs.marks) {
      Mesh& mesh = canvas.meshes()[mark.label];
      for (const Vec2& arm : {mark.axis, right_of(mark.axis)}) add_arm(mark, arm, ground, mesh);
    }
  }

 private:
  static void add_arm(const FieldMark& mark, const Vec2& arm, const Ground& ground, Mesh& mesh) {
    for (const double along : {-1, 1}) {
      for (const double across : {-0.09, 0.09}) {
        const Vec2 corner = mark.position + arm * along + right_of(arm) * across;
        mesh.add_vertex(raised(corner, ground.height_at(corner) + 0.1 * arm.norm()), Vec3::UnitZ(),
                        {across, along});
      }
    }
    mesh.add_grid(2, 2);
  }

  const WorldPlan& plan_;
};

}  // namespace

std::unique_ptr<Feature> plan_street_field(WorldPlan& plan) { return planned<StreetField>(plan); }

}  // namespace wayside
