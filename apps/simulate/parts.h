// Meshes of parts, in millimetres, each near its own origin.
#pragma once

#include "simulate/mesh.h"

namespace spincue::simulate {

/// The cueing paper's U-joint: a hollow pipe bend, about 170 across. Its legs differ in length
/// and only one has a socket, so it has no rotational symmetry.
Mesh pipeFitting();
/// A torus about z.
Mesh ring(double radius = 45, double tube_radius = 14);
/// A closed cylinder along z.
Mesh cylinder(double radius = 30, double height = 110);
/// Twelve triangles.
Mesh box(double x = 110, double y = 70, double z = 45);
/// Sheet metal, 2 thick, tapered and bent three times. It has no rotational symmetry.
Mesh bracket();
/// A block or a hub with bosses, ribs, pockets and holes. `cells` is the mesh's resolution.
Mesh machinedPart(std::uint64_t seed, double diameter = 140, int cells = 90);
/// A smooth trunk with a head and jointed limbs.
Mesh figurine(std::uint64_t seed, double diameter = 160, int cells = 90);

}  // namespace spincue::simulate
