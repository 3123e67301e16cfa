/* The table in a scan, and the part that lies on it. */
#ifndef SC_TEACH_TABLE_H
#define SC_TEACH_TABLE_H

#include "scene/scene.h"

/* In the scene's local frame. */
typedef struct sc_table {
  sc_v3 point, up;
  float clearance; /* nearer the plane than this, a point may be the table's own */
} sc_table;

static inline float sc_height(const sc_table* table, sc_v3 point) {
  return v3_dot(table->up, v3_sub(point, table->point));
}

/* Gives each point its spincue_teach_label, and counts them. The part is the largest body that
 * stands on a plane which shows all round it. With no such body, all labels and counts are 0. */
bool sc_cut_out(spincue_context* context, const sc_scene* scene, sc_table* table, uint8_t* labels,
                spincue_cut_out_result* counts);

#endif
