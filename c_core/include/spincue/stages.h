/* spincue's single stages: keypoints, spin images, sparse PCA and a model's words.
 *
 * SPDX-License-Identifier: BSD-3-Clause */
#ifndef SPINCUE_STAGES_H
#define SPINCUE_STAGES_H

#include <spincue/spincue.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Adaptive-scale keypoints (ASDK) ---- */

typedef struct spincue_keypoint {
  size_t index;       /* of the nearest point */
  double position[3]; /* on the surface, between its points */
  double scale;       /* the Gaussian's sigma at which the surface stands out most */
  float response;     /* the scale over the radius of curvature: 0 on a plane */
} spincue_keypoint;

typedef struct spincue_keypoint_options {
  double min_scale, max_scale; /* 0: from the cloud's spacing */
  float min_response;
  float noise_margin; /* least response * scale, over the surface's roughness there; 0: off */
  size_t max_count;   /* keep only this many of the strongest; 0: all */
} spincue_keypoint_options;

/* The array belongs to the context and lasts until its next call. */
typedef struct spincue_keypoint_result {
  const spincue_keypoint* keypoints; /* strongest first */
  size_t count;
  double min_scale, max_scale; /* the range searched */
} spincue_keypoint_result;

SPINCUE_API spincue_keypoint_options spincue_keypoint_defaults(void);
/* The defaults, with the scales that suit a model's size. Use them on model and scene alike. */
SPINCUE_API spincue_keypoint_options spincue_keypoint_model_defaults(const spincue_model* model);
/* Finds the bumps and dents of a surface, each at its own scale. It needs no normals.
 * If `candidates` is not null, indices refer to it, and a keypoint with no candidate within its
 * scale is dropped. */
SPINCUE_API spincue_status spincue_keypoints(spincue_context* context, const spincue_cloud* surface,
                                             const spincue_cloud* candidates,
                                             const spincue_keypoint_options* options,
                                             spincue_keypoint_result* result);

/* ---- Spin images, as pcl::SpinImageEstimation defines them ---- */

#define SPINCUE_MAX_SPIN_WIDTH 256U

typedef struct spincue_spin_options {
  double radius;           /* of the sphere around the image's cylinder */
  unsigned width;          /* an image has (width + 1) * (2 * width + 1) bins */
  float support_angle_cos; /* least |cosine| between two normals; 0: off */
  size_t min_neighbours;   /* within the radius */
  bool radial;             /* bin by distance and elevation */
  bool angular;            /* bins hold the mean angle between normals, not the share of points */
} spincue_spin_options;

/* Where to take the images; zero-initialise it. */
typedef struct spincue_spin_queries {
  spincue_cloud centres; /* with normals, unless `axes` is given and no option compares normals */
  const float* axes;     /* x, y, z per centre, or null: spin about the normals */
  const float* radii;    /* one per centre, or null: the options' radius */
} spincue_spin_queries;

SPINCUE_API spincue_spin_options spincue_spin_defaults(void);
SPINCUE_API size_t spincue_spin_bins(unsigned width);
/* Writes an image per centre, `stride` floats apart, with bin (alpha, beta) at
 * alpha * (2 * width + 1) + beta. An image that cannot be computed is all NaN. The surface needs
 * normals only for a support angle or an angular image. Here (0, 0, 0) is a point like any other.
 */
SPINCUE_API spincue_status spincue_spin_images(spincue_context* context,
                                               const spincue_cloud* surface,
                                               const spincue_spin_queries* queries,
                                               const spincue_spin_options* options, float* images,
                                               size_t stride);

/* ---- Sparse principal components (SPCA-ALM) ---- */

#define SPINCUE_MAX_SPCA_VARIABLES 2048U

typedef enum spincue_spca_method {
  SPINCUE_SPCA_ALTERNATING = 0, /* the alternating-direction form: far fewer eigendecompositions */
  SPINCUE_SPCA_PAPER            /* the augmented Lagrangian of the smoothed dual */
} spincue_spca_method;

typedef struct spincue_spca_options {
  spincue_spca_method method;
  double tolerance;          /* on the gap, as a share of the largest eigenvalue */
  size_t max_decompositions; /* then a solve stops, and its gap tells how far it got */
} spincue_spca_options;

typedef struct spincue_spca_component {
  double variance;  /* x'Sx, of what the earlier components left of S */
  double objective; /* <S, X> - rho |X|_1 of the best X found */
  double gap;       /* the duality gap: the optimum is at most objective + gap */
  size_t nonzeros;
  size_t decompositions;
} spincue_spca_component;

SPINCUE_API spincue_spca_options spincue_spca_defaults(void);
/* The first `count` sparse components of a size x size covariance S. A larger `rho`, in the unit
 * of S, makes them sparser. `loadings` holds `count` unit vectors of `size` items, each with its
 * largest item positive. `components` may be null, or holds `count` items. */
SPINCUE_API spincue_status spincue_sparse_pca(spincue_context* context, const double* covariance,
                                              size_t size, double rho, size_t count,
                                              const spincue_spca_options* options, double* loadings,
                                              spincue_spca_component* components);

/* ---- A model's spin-image words ---- */

#define SPINCUE_WORD_COUNT 64
#define SPINCUE_NO_WORD 255

typedef struct spincue_words_info {
  spincue_spin_options spin; /* of the images that the words stand for */
  double spacing;            /* between the points that those were taken from */
  size_t kept_count;
  bool kept[SPINCUE_WORD_COUNT];       /* chosen by sparse PCA */
  float frequency[SPINCUE_WORD_COUNT]; /* share of the training images */
  size_t components;                   /* sparse components whose words were kept */
  double variance_share;               /* of the variance between views, in the kept words */
  double gap; /* the components' largest duality gap, over the largest variance */
} spincue_words_info;

SPINCUE_API spincue_words_info spincue_model_words(const spincue_model* model);
/* Gives each of `count` images, `stride` floats apart, the model's nearest word, or
 * SPINCUE_NO_WORD if it is NaN. */
SPINCUE_API spincue_status spincue_assign_words(spincue_context* context,
                                                const spincue_model* model, const float* images,
                                                size_t stride, size_t count, uint8_t* words);

#ifdef __cplusplus
}
#endif

#endif
