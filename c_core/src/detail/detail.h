/* What the last pass learns of a hypothesis. Lengths are in the model's size. */
#ifndef SC_DETAIL_DETAIL_H
#define SC_DETAIL_DETAIL_H

#include "spatial/moments.h"

/* The covariances of a pose's shift, and of its turn in radians, in the model's frame. */
typedef struct sc_covariance {
  sc_spread shift, turn;
} sc_covariance;

/* The logarithm of the misfit with the model made smaller or larger than a sensor could make it,
 * over the misfit at its own size. */
typedef struct sc_resizing {
  bool measured;
  float smaller, larger;
} sc_resizing;

typedef struct sc_detail {
  bool examined;
  float searched_score;
  float imprecision, misfit; /* see verdict.h */
  int undecided;             /* see verdict.h */
  int obscured;              /* that, and other models or slides that nothing in view rules out */
  bool fragment;             /* of something longer */
  sc_resizing resizing;      /* only where the size is in doubt */
  float unbounded;           /* the share of its outline past which the surface runs on */
  float certainty;           /* that this is the right one of the poses and models that fit */
  bool tied;                 /* another model fits as well */
  size_t twin;
  sc_pose model_from_twin;
  float residual;
  sc_covariance covariance;
  sc_m3 rotation; /* of the pose that the covariance is for */
} sc_detail;

#endif
