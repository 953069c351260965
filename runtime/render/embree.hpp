#pragma once

#include <embree3/rtcore.h>

namespace wayside {

/// Embree, loaded when first needed: linking it would slow the start of every command.
struct Embree {
  /// Throws an `Error` if the library is not installed.
  static const Embree& get();

  RTCDevice device = nullptr;
  decltype(&rtcNewScene) new_scene = nullptr;
  decltype(&rtcCommitScene) commit_scene = nullptr;
  decltype(&rtcReleaseScene) release_scene = nullptr;
  decltype(&rtcNewGeometry) new_geometry = nullptr;
  decltype(&rtcSetNewGeometryBuffer) new_buffer = nullptr;
  decltype(&rtcSetGeometryInstancedScene) set_instanced_scene = nullptr;
  decltype(&rtcSetGeometryTransform) set_transform = nullptr;
  decltype(&rtcCommitGeometry) commit_geometry = nullptr;
  decltype(&rtcAttachGeometry) attach_geometry = nullptr;
  decltype(&rtcReleaseGeometry) release_geometry = nullptr;
  decltype(&rtcIntersect1) intersect = nullptr;
  decltype(&rtcOccluded1) occluded = nullptr;
};

}  // namespace wayside
