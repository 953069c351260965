#include <fmt/format.h>

#include <charconv>

#include "cli/commands/reporting.hpp"
#include "cli/commands/text_files.hpp"
#include "cli/preview/editing.hpp"
#include "cli/preview/http.hpp"
#include "cli/preview/live_world.hpp"
#include "cli/preview/page.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/files/json_depth.hpp"

namespace wayside {
namespace preview {
namespace {

using Json = nlohmann::json;

Response response_of(std::string_view name, std::shared_ptr<const std::string> bytes,
                     bool never_changes = false) {
  static const std::map<std::string, const char*> media_types = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript"},
      {".css", "text/css"},
      {".json", "application/json"},
      {".glb", "model/gltf-binary"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"}};
  return {200, media_types.at(std::filesystem::path(name).extension()), std::move(bytes),
          never_changes};
}

Response response_of(const Json& json) {
  return response_of("answer.json", std::make_shared<const std::string>(
                                        json.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

Json state_of(const Snapshot& snapshot) {
  const Built& built = *snapshot.built;
  Json chunks = Json::object();
  Eigen::AlignedBox3d bounds;
  for (const auto& [name, file] : built.files) {
    if (name.ends_with(".glb")) chunks[name] = fmt::format("{:016x}", file.hash);
    bounds.extend(file.bounds);
  }
  const auto corner = [](const Vec3& at) { return Json{at.x(), at.y(), at.z()}; };
  return {{"serial", snapshot.serial},
          {"errors", snapshot.errors},
          {"warnings", snapshot.warnings},
          {"rule", built.rule},
          {"seed", std::to_string(built.seed)},
          {"triangles", built.triangles},
          {"seconds", built.seconds},
          {"chunks", chunks},
          {"has_street_field", !built.street_field.empty()},
          {"bounds", bounds.isEmpty() ? Json() : Json{corner(bounds.min()), corner(bounds.max())}}};
}

std::uint64_t number_in(std::string_view text) {
  std::uint64_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc())
    throw Error("that needs a whole number");
  return number;
}

Response answer_get(const Request& request, LiveWorld& world, const Editing& editing) {
  constexpr std::string_view files = "/built/";
  if (request.path == "/state") return response_of(state_of(world.after(number_in(request.query))));
  if (request.path == "/project") return response_of(editing.describe());
  if (request.path == "/street-field") return response_of(Json(world.built()->street_field));
  if (request.path.starts_with(files)) {
    // Only what the build made is here; no name ever reaches the disk.
    const std::shared_ptr<const Built> built = world.built();
    const auto file = built->files.find(request.path.substr(files.size()));
    if (file == built->files.end()) return text_response(404, "the world has no such file");
    return response_of(file->first, file->second.bytes,
                       file->first != roads_name && !file->first.ends_with(".glb"));
  }
  const std::string name = request.path == "/"
                               ? "index.html"
                               : request.path.substr(std::min<std::size_t>(1, request.path.size()));
  if (page_file(name).empty()) return text_response(404, "there is no such page");
  return response_of(name, std::make_shared<const std::string>(page_file(name)));
}

/// A road that a world cannot be built with, such as one off the terrain, is taken out again.
void set_roads(const Json& request, LiveWorld& world, Editing& editing) {
  // A deletion may be the way out of a build that never ends, so it waits for none.
  const bool must_build = !request.at("roads").empty() && world.up_to_date().failure.empty();
  const std::size_t change = editing.set_roads(request);
  if (!must_build) return;
  const std::string failure = world.up_to_date().failure;
  if (!failure.empty() && editing.take_back(change))
    throw Error(failure + "; the change is taken back");
}

Response answer_post(const Request& request, LiveWorld& world, Editing& editing) {
  check_json_depth(request.body, "that");
  const Json body = Json::parse(request.body);
  if (request.path == "/graph")
    return response_of("graph.json", std::make_shared<const std::string>(editing.graph(body)));
  if (request.path == "/curve") return response_of(Json{{"text", editing.set_curve_key(body)}});
  if (request.path == "/seed") {
    world.set_seed(number_in(body.at("seed").get<std::string>()));
  } else if (request.path == "/property") {
    editing.set_property(body);
  } else if (request.path == "/roads") {
    set_roads(body, world, editing);
  } else if (request.path == "/undo") {
    editing.undo();
  } else {
    return text_response(404, "there is no such action");
  }
  return response_of(Json::object());
}

/// It holds the world's meshes, which other accounts may read here no more than through the page.
std::filesystem::path private_cache() {
  std::filesystem::path folder = users_cache() / "preview";
  std::error_code left_to_the_build;
  std::filesystem::create_directories(folder, left_to_the_build);
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all, left_to_the_build);
  return folder;
}

}  // namespace
}  // namespace preview

ExitStatus run_preview(const CompileOptions& input, BuildOptions options, std::uint16_t port,
                       const Streams& streams) {
  return reporting(streams, [&](Sources& sources, Diagnostics& /*diagnostics*/) {
    if (preview::page_file("index.html").empty())
      throw Error("this Wayside was compiled without its preview; see WAYSIDE_PREVIEW");
    note_input(input.file, sources);
    options.target = &*std::ranges::find(targets, "web", &Target::name);
    if (options.cache.empty()) options.cache = preview::private_cache();
    preview::LiveWorld world(input, options);
    preview::Editing editing(input);
    preview::serve(
        port, [&](const std::string& address) { print(streams, address + '\n'); },
        [&](const preview::Request& request) {
          return request.is_post ? preview::answer_post(request, world, editing)
                                 : preview::answer_get(request, world, editing);
        });
  });
}

}  // namespace wayside
