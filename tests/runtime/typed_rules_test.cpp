#include "compiler/lower/compile.hpp"
#include "runtime/graph/kernel.hpp"
#include "runtime/shapes/shape.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using testing::ElementsAre;

// Each mistake stands beside the right form, so that it fails for its own reason.
template <class Handle>
concept HasLanes = requires(Handle rule) {
  rule.lanes();
};
template <class Handle>
concept HasMisspeltLanes = requires(Handle rule) {
  rule.lanse();
};
static_assert(HasLanes<RoadRule> && !HasMisspeltLanes<RoadRule> && !HasLanes<BridgeRule>);

template <class T>
concept LanesAre = requires(Kernel kernel, RoadRule road, void (*take)(T)) {
  kernel.get<T>(road.lanes());
  take(kernel.get(road.lanes()));
};
static_assert(LanesAre<int> && !LanesAre<bool> && !LanesAre<Shape>);

template <class Handle>
concept IsCluster = requires(Kernel kernel, FlowerRule flower) {
  kernel.get(flower.cluster())->template as<Handle>();
};
static_assert(IsCluster<SpikeRule> && !IsCluster<StemRule>);

template <Input input, class T>
concept Binds = requires {
  typename std::integral_constant<Input, TypedInput<T>(input).input>;
};
static_assert(Binds<Input::span_length, double> && !Binds<Input::span_length, bool>);
static_assert(Binds<Input::span_road, RoadRule> && !Binds<Input::span_road, BridgeRule>);
static_assert(Binds<Input::thing, std::uint64_t> && !Binds<Input::thing, double>);

class TypedRules : public Sandbox {
 protected:
  const Rule& last_of(std::string_view rules) {
    write("a.way", rules);
    CompileOptions options;
    options.file = "a.way";
    Diagnostics diagnostics;
    program_ = compile(options, sources_, diagnostics);
    if (!program_) throw std::runtime_error(render(diagnostics.front()));
    return *program_->declared.back();
  }
  Kernel new_kernel(std::size_t rows = 1) { return {*program_, {arena_}, 0, rows}; }

 private:
  Sources sources_;
  std::unique_ptr<Program> program_;
  Arena arena_;
};

TEST_F(TypedRules, ReadListsOptionsAndOtherRules) {
  const WorldRule world(
      last_of("world W { roads = [route { points = [[1m, 2m], [3m, 4m]], preset = road { lanes = 3 "
              "} }] }"));
  Kernel kernel = new_kernel();
  EXPECT_FALSE(kernel.get(world.terrain()));
  EXPECT_FALSE(kernel.get(world.roads())[0].as<NetworkRule>());
  const RouteRule route = kernel.get(world.roads())[0].as<RouteRule>().value();
  const ListOf<double> end = kernel.get(route.points())[1];
  EXPECT_THAT(std::vector<double>(end.begin(), end.end()), ElementsAre(3, 4));
  EXPECT_EQ(kernel.get(kernel.get(route.preset()).lanes()), 3);
  EXPECT_EQ(kernel.get(route.width()), std::nullopt);
  EXPECT_TRUE(route.points().is_set());
  EXPECT_FALSE(route.width().is_set());
  EXPECT_EQ(route.points().location().text(), "[[1m, 2m], [3m, 4m]]");
  EXPECT_EQ(route.width().location().text(), "route");
}

TEST_F(TypedRules, ReadAValueForEachRow) {
  const TerrainRule terrain(last_of("terrain T { height = 2 * ground.east }"));
  Kernel kernel = new_kernel(3);
  EXPECT_TRUE(kernel.reads(terrain.height(), Input::ground_east));
  EXPECT_FALSE(kernel.reads(terrain.height(), Input::ground_north));
  EXPECT_THROW(kernel.bind_rows(Input::ground_east, [](std::size_t) { return true; }),
               std::logic_error);
  kernel.bind_rows(Input::ground_east, [](std::size_t row) { return static_cast<double>(row); });
  EXPECT_EQ(kernel.column(terrain.height())[2], 4);
}

TEST_F(TypedRules, MeanTheBuiltInPropertyThatAUsersParamHides) {
  const TerrainRule terrain(last_of("terrain T { param nodata = 7 }"));
  Kernel kernel = new_kernel();
  EXPECT_EQ(kernel.get(terrain.nodata()), std::nullopt);
}

TEST_F(TypedRules, RefuseARuleOfAnotherKind) {
  const Rule& flower = last_of("flower F {}");
  EXPECT_THROW(RoadRule{flower}, std::logic_error);
  EXPECT_THROW(WhorlRule{flower}, std::logic_error);
}

TEST_F(TypedRules, AreGeneratedForAHundredKindsAndFields) {
  std::string kinds;
  std::string contexts = "key seed\ncontext wide {\n";
  for (int i = 0; i < 100; ++i) {
    kinds += fmt::format("kind k{0} {{ // given: wide.f{0}\n}}\n", i);
    contexts += fmt::format("  /// A field.\n  f{}: length\n", i);
  }
  write("kinds/worlds.way", kinds);
  write("kinds/contexts.txt", contexts + "}\n");
  write("check.cpp", R"(#include "runtime/schema/declarations.hpp"
    using namespace wayside;
    static_assert(KindSet{Kind::k99}.contains(Kind::k99) && !KindSet{Kind::k99}.contains(Kind::k35));
    static_assert(KindSet::all().without({Kind::k99}).intersects({Kind::k98}));
    static_assert(supplies[99].kind == Kind::k99 && supplies[99].inputs == InputSet{Input::wide_f99});
    static_assert(!supplies[99].inputs.contains(Input::wide_f35));)");
  const std::string command = fmt::format(
      "'{0}' -DKINDS=\"$PWD/kinds\" -DOUTPUT=\"$PWD/made\" -P '{1}/cmake/kinds.cmake' && "
      "'{2}' -std=c++20 -fsyntax-only -Imade/schema -I'{1}' check.cpp",
      WAYSIDE_CMAKE, WAYSIDE_ROOT, WAYSIDE_COMPILER);
  EXPECT_EQ(shell(command), "");
}

}  // namespace
}  // namespace wayside::test
