#include "runtime/render/embree.hpp"

#include <dlfcn.h>

#include <bit>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

Embree load() {
  void* library = dlopen("libembree3.so.3", RTLD_LAZY | RTLD_LOCAL);
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = library != nullptr ? std::bit_cast<Function>(dlsym(library, name)) : nullptr;
    if (function == nullptr)
      throw Problem("drawing needs Embree 3; on Debian, install libembree3-3");
  };
  Embree embree;
  decltype(&rtcNewDevice) new_device = nullptr;
  find(new_device, "rtcNewDevice");
  find(embree.new_scene, "rtcNewScene");
  find(embree.commit_scene, "rtcCommitScene");
  find(embree.release_scene, "rtcReleaseScene");
  find(embree.new_geometry, "rtcNewGeometry");
  find(embree.new_buffer, "rtcSetNewGeometryBuffer");
  find(embree.set_instanced_scene, "rtcSetGeometryInstancedScene");
  find(embree.set_transform, "rtcSetGeometryTransform");
  find(embree.commit_geometry, "rtcCommitGeometry");
  find(embree.attach_geometry, "rtcAttachGeometry");
  find(embree.release_geometry, "rtcReleaseGeometry");
  find(embree.intersect, "rtcIntersect1");
  find(embree.occluded, "rtcOccluded1");
  embree.device = new_device(nullptr);
  if (embree.device == nullptr) throw Problem("Embree cannot start on this machine");
  return embree;
}

}  // namespace

const Embree& Embree::get() {
  static const Embree embree = load();
  return embree;
}

}  // namespace wayside
