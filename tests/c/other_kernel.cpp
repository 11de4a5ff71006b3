// Makes its process a user of the system's OpenCASCADE, which is not the engine's, before and after `main`.

#include <BRepAlgoAPI_Cut.hxx>
#include <BRepBuilderAPI_MakeEdge.hxx>
#include <BRepBuilderAPI_MakePolygon.hxx>
#include <BRepBuilderAPI_MakeWire.hxx>
#include <BRepGProp.hxx>
#include <BRepOffsetAPI_ThruSections.hxx>
#include <BRepTools.hxx>
#include <GProp_GProps.hxx>
#include <TopoDS_Edge.hxx>
#include <TopoDS_Wire.hxx>
#include <cassert>
#include <cstdio>
#include <fstream>
#include <gp_Circ.hxx>
#include <string>

// Debian 12 lacks a header that the makers of boxes, cylinders and prisms include.
template <class Outline>
static TopoDS_Shape loft(double bottom, double top, Outline outline_at) {
  BRepOffsetAPI_ThruSections sections(/*isSolid=*/true, /*ruled=*/true);
  sections.AddWire(outline_at(bottom));
  sections.AddWire(outline_at(top));
  return sections.Shape();
}

static TopoDS_Shape drilled_plate(double thickness, double bore) {
  const auto rectangle = [](double z) {
    return BRepBuilderAPI_MakePolygon({0, 0, z}, {40, 0, z}, {40, 30, z}, gp_Pnt(0, 30, z), true).Wire();
  };
  const auto circle = [&](double z) {
    return BRepBuilderAPI_MakeWire(BRepBuilderAPI_MakeEdge(gp_Circ({{12, 10, z}, gp::DZ()}, bore / 2)).Edge()).Wire();
  };
  return BRepAlgoAPI_Cut(loft(0, thickness, rectangle), loft(-1, thickness + 1, circle));
}

void write_drilled_plate(const char *file, double thickness, double bore) {
  assert(BRepTools::Write(drilled_plate(thickness, bore), file));
}

static void check_the_kernel() {
  GProp_GProps measures;
  BRepGProp::VolumeProperties(drilled_plate(5, 2), measures);
  assert(std::abs(measures.Mass() - 5 * (40 * 30 - M_PI)) < 1e-3);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    assert(line.find("/libTK") == line.npos || line.find(" /usr/lib/") != line.npos);
  }
  std::fputs("the host's own OpenCASCADE works\n", stderr);
}

// The kernel's own statics are made by the first check, so they outlive the second.
static const int checks = (check_the_kernel(), std::atexit(check_the_kernel));
