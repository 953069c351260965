#include "runtime/render/embree.hpp"

#include "runtime/formats/files/shared_library.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

Embree load() {
  const SharedLibrary library("libembree3.so.3",
                              "drawing needs Embree 3; on Debian, install libembree3-3");
  Embree embree;
  decltype(&rtcNewDevice) new_device = nullptr;
  library.find(new_device, "rtcNewDevice");
  library.find(embree.new_scene, "rtcNewScene");
  library.find(embree.commit_scene, "rtcCommitScene");
  library.find(embree.release_scene, "rtcReleaseScene");
  library.find(embree.new_geometry, "rtcNewGeometry");
  library.find(embree.new_buffer, "rtcSetNewGeometryBuffer");
  library.find(embree.set_instanced_scene, "rtcSetGeometryInstancedScene");
  library.find(embree.set_transform, "rtcSetGeometryTransform");
  library.find(embree.commit_geometry, "rtcCommitGeometry");
  library.find(embree.attach_geometry, "rtcAttachGeometry");
  library.find(embree.release_geometry, "rtcReleaseGeometry");
  library.find(embree.intersect, "rtcIntersect1");
  library.find(embree.occluded, "rtcOccluded1");
  embree.device = new_device(nullptr);
  if (embree.device == nullptr) throw Error("Embree cannot start on this machine");
  return embree;
}

}  // namespace

const Embree& Embree::get() {
  static const Embree embree = load();
  return embree;
}

}  // namespace wayside
