/* One scan of the part that is being taught, and what it says for or against another's points. */
#ifndef SC_TEACH_LESSON_H
#define SC_TEACH_LESSON_H

#include "model/nearest.h"
#include "teach/table.h"

/* A lesson's frame has its origin at the middle of the part's points, z up from the table, and the
 * part's size for a unit. */
typedef struct sc_lesson {
  spincue_isa isa;
  sc_scene scene;
  sc_table table;
  spincue_cut_out_result counts;
  sc_vectors part; /* its points, as many as `counts` says */
  sc_pose scene_from_lesson;
  float tolerance;    /* within which two scans of one surface agree */
  sc_surface surface; /* the part, resampled */
  sc_nearest nearest;

  bool joined;
  sc_pose model_from_lesson;
} sc_lesson;

/* Cuts the part out of a scan, and gives its size in the caller's unit. Memory comes from `keep`.
 * There may be no part: see `counts`. */
bool sc_lesson_begin(spincue_context* context, const spincue_cloud* scan, sc_lesson* lesson,
                     double* size);
/* Moves the part into the lesson's frame, for a size that all lessons share, and resamples it. */
bool sc_lesson_sample(spincue_context* context, double size, sc_lesson* lesson);

enum { SC_MATCH_POINTS = 1024 };

/* Shares of a lesson's points. */
typedef struct sc_agreement {
  float confirmed, contradicted;
} sc_agreement;

/* The mean of what each says of the other's first `most` points, up to SC_MATCH_POINTS. `slack`
 * widens their tolerance. */
sc_agreement sc_lessons_agree(const sc_lesson* a, const sc_lesson* b, const sc_pose* a_from_b,
                              size_t most, float slack);

/* The same of a joined lesson and one that is tried at a pose in the model's frame. */
sc_agreement sc_agreement_with(const sc_lesson* joined, const sc_lesson* tried,
                               const sc_pose* model_from_tried, size_t most, float slack);

/* Rotations about 13 degrees apart, from which alignment converges. */
enum { SC_DIRECTIONS = 240, SC_SPINS = 28, SC_ROTATIONS = SC_DIRECTIONS * SC_SPINS };

static inline sc_m3 sc_rotation(size_t index) {
  return m3_multiply(m3_turn((sc_v3){0, 0, 1}, 2 * SC_PI * (float)(index % SC_SPINS) / SC_SPINS),
                     m3_about(v3_on_sphere((int)(index / SC_SPINS), SC_DIRECTIONS)));
}

/* One point in the wrong place outweighs several that fit: any two flat faces fit. */
static inline float sc_agreement_merit(sc_agreement agreement) {
  return agreement.confirmed - 8 * agreement.contradicted;
}

#endif
