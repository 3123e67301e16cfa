/* How finely a cloud is sampled. */
#ifndef SC_SCENE_SPACING_H
#define SC_SCENE_SPACING_H

#include "spatial/bins.h"

/* The usual distance between neighbouring points of a surface, in the source's local unit; 0 if
 * they form none. `bins` holds the source's places, or only a grid if no point repeats. If it is
 * too fine, coarser ones are tried. */
float sc_scan_spacing(spincue_context* context, const sc_source* source, sc_bins bins);

/* For points that lie on separate lines, as a lidar's do, about how far apart those are. 0 if they
 * form a surface at the size of the grid's cells. */
float sc_line_gap(spincue_context* context, const sc_source* source, const sc_grid* grid,
                  const sc_around* around);

#endif
