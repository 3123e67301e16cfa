#include "base/wide_vec.h"
#include "model/surface.h"

int SC_KERNEL(sc_nearest_view)(sc_v3 direction) {
  /* Each view's cosine, with its number in the last bits. Unrolled, the directions are constants.
   */
  static_assert(SC_VIEWS == 64, "a view's number is six bits");
  direction = v3_unit(direction);
  sc_wf best = {};
#pragma GCC unroll 16
  for (int first = 0; first < SC_VIEWS; first += SC_LANES) {
    sc_w3 views = {{0}, {}, {0}};
#pragma GCC unroll 16
    for (int lane = 0; lane < SC_LANES; ++lane) {
      const sc_v3 view = sc_view_direction(first + lane);
      views.x[lane] = view.x;
      views.y[lane] = view.y;
      views.z[lane] = view.z;
    }
    const sc_wi cosine = (sc_wi)w3_dot(views, w3_of(direction));
    best = wf_max((sc_wf)((cosine & ~63) | (wi_lanes() + first)), best);
  }
  int32_t most = 0;
  for (int lane = 0; lane < SC_LANES; ++lane)
    most = ((sc_wi)best)[lane] > most ? ((sc_wi)best)[lane] : most;
  return most & 63;
}
