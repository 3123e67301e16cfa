// Random layouts of bodies, in millimetres with z up. `size` is that of a middling part.
#pragma once

#include "simulate/random.h"
#include "simulate/scene.h"

namespace spincue::fit {

enum class Place : std::uint8_t { kTable, kTurntable, kRoom, kBin, kRows, kBench, kAlone, kBare };
inline constexpr std::array kPlaceNames{"table", "turntable", "room",  "bin",
                                        "rows",  "bench",     "alone", "bare"};

using Bodies = std::vector<simulate::Body>;

struct Stage {
  Bodies bodies;
  double width = 0;  // of what a camera should take in, about the origin
};

// Side by side, some on end, on a table or a cloth before a wall.
Stage onTable(const Bodies& bodies, double size, double standing_share, simulate::Random& random);
// The same, with nothing under or behind them.
Stage onTurntable(const Bodies& bodies, double size, simulate::Random& random);
// The large bodies stand on the floor, among tables and cupboards. The small ones are on a table.
Stage inRoom(const Bodies& large, const Bodies& small, double size, simulate::Random& random);
// In one to three layers. `beside` lie around the bin, or on its rim. Crammed bodies overlap a
// little.
Stage inBin(const Bodies& bodies, const Bodies& beside, double size, bool may_cram,
            simulate::Random& random);
// Copies of one body, packed on a pallet or in a tray.
Stage inRows(const simulate::Body& body, double size, simulate::Random& random);
// An empty bin, or the edges of counters and steps.
Stage bare(double size, simulate::Random& random);

}  // namespace spincue::fit
