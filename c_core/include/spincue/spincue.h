/* spincue: find known objects in cluttered 3D scans.
 *
 * Create a context, train or load a model, then call spincue_find or spincue_cue.
 * Lengths are in the caller's unit, which must be the same for model and scene. The library
 * never prints or exits. Results do not depend on the thread count.
 *
 * Each struct keeps its size from release to release: new fields take the place of `reserved`, and
 * zero in them means "as before". So start each one from its `_defaults` call, or from zeros.
 *
 * SPDX-License-Identifier: BSD-3-Clause */
#ifndef SPINCUE_SPINCUE_H
#define SPINCUE_SPINCUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPINCUE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status and context ---- */

typedef enum spincue_status {
  SPINCUE_OK = 0,
  SPINCUE_INVALID_ARGUMENT, /* a null pointer, a bad stride or an option out of range */
  SPINCUE_BAD_GEOMETRY,     /* no usable surface, or a face index out of range */
  SPINCUE_BAD_FILE,         /* not a .cue file, or a damaged one */
  SPINCUE_NEWER_FILE,       /* a .cue file from a later release */
  SPINCUE_SCALE_MISMATCH,   /* model and scene cannot be in the same unit */
  SPINCUE_TOO_LARGE,        /* past one of the limits below */
  SPINCUE_OUT_OF_MEMORY,
  SPINCUE_CANCELLED
} spincue_status;

#define SPINCUE_MAX_POINTS 2000000000U /* points in a cloud, triangles in a mesh */
#define SPINCUE_MAX_CORNERS 10000U     /* of one face */
#define SPINCUE_MAX_MODELS 1024U       /* models in one call */
#define SPINCUE_MAX_HYPOTHESES 16384U  /* poses to verify in one call */
#define SPINCUE_MAX_THREADS 256

typedef enum spincue_isa {
  SPINCUE_ISA_AUTO = 0, /* the widest that this CPU runs */
  SPINCUE_ISA_BASELINE, /* SSE2 or NEON */
  SPINCUE_ISA_AVX2,
  SPINCUE_ISA_AVX512
} spincue_isa;

/* Called on the caller's thread, with `done` from 0 to 1. Return false to cancel the call. */
typedef bool (*spincue_progress)(const char* stage, double done, void* user);

/* Runs the library's parallel loops on the caller's own threads. It calls work(job, worker) once
 * for each worker from 0 to `workers` - 1, on any threads and in any order, and returns when those
 * calls have. They never wait for each other. */
typedef void (*spincue_work)(void* job, int worker);
typedef void (*spincue_executor)(spincue_work work, void* job, int workers, void* user);

/* A thread with fewer bytes of stack left, the caller's or an executor's, leaves the loops to the
 * others, or to one that the library starts. */
#define SPINCUE_WORK_STACK 458752U

typedef struct spincue_context_options {
  int threads; /* 0: the cores that the process may use, within its CPU quota */
  spincue_isa isa;
  spincue_progress progress; /* may be null */
  void* progress_user;
  spincue_executor executor; /* null: the context starts its own threads */
  void* executor_user;
  uint64_t reserved[11];
} spincue_context_options;

/* Scratch memory and settings. Reuse it between calls, from one thread at a time. */
typedef struct spincue_context spincue_context;

SPINCUE_API const char* spincue_version(void);
SPINCUE_API const char* spincue_status_name(spincue_status status);
SPINCUE_API bool spincue_isa_supported(spincue_isa isa);
/* "avx512", "avx2", "sse2" or "neon"; for SPINCUE_ISA_AUTO, the one that it picks here. */
SPINCUE_API const char* spincue_isa_name(spincue_isa isa);

SPINCUE_API spincue_context_options spincue_context_defaults(void);
/* Null options mean the defaults, here and in every other call. */
SPINCUE_API spincue_status spincue_context_create(const spincue_context_options* options,
                                                  spincue_context** context);
SPINCUE_API void spincue_context_destroy(spincue_context* context);
SPINCUE_API int spincue_context_threads(const spincue_context* context);
/* Why the context's last call failed, in one line; empty after a success. */
SPINCUE_API const char* spincue_context_message(const spincue_context* context);

/* The arrays in a result belong to the context, and last until its next call returns. */
typedef struct spincue_result_memory spincue_result_memory;

/* Takes over the arrays of the context's last result. They stay where they are, and last until the
 * memory is destroyed, whatever becomes of the context. Null if the context is null or memory runs
 * out. */
SPINCUE_API spincue_result_memory* spincue_result_keep(spincue_context* context);
SPINCUE_API void spincue_result_memory_destroy(spincue_result_memory* memory);

/* ---- Input ---- */

typedef enum spincue_scalar { SPINCUE_FLOAT32 = 0, SPINCUE_FLOAT64 } spincue_scalar;

/* A scan that is prepared once for any number of calls. */
typedef struct spincue_scene spincue_scene;

/* A view of the caller's points; zero-initialise it. Nothing needs to be aligned.
 * In a scene, points that are not finite or are exactly (0, 0, 0) are missing returns. */
typedef struct spincue_cloud {
  const void* points; /* consecutive x, y, z of type `scalar` */
  size_t count;
  size_t stride; /* bytes from one point to the next */
  spincue_scalar scalar;
  const void* normals; /* consecutive float32 x, y, z, or null; zero or NaN where unknown */
  size_t normal_stride;
  size_t width;        /* points per row of an organized cloud, else 0 */
  double viewpoint[3]; /* the sensor's position; not trusted if the points contradict it */
  const spincue_scene* prepared; /* see spincue_scene_cloud; else null */
  uint64_t reserved[21];
} spincue_cloud;

typedef enum spincue_depth_type {
  SPINCUE_DEPTH_UINT16 = 0,
  SPINCUE_DEPTH_FLOAT32
} spincue_depth_type;

/* A view of a pinhole camera's depths along its axis; zero-initialise it. Nothing needs to be
 * aligned. A depth that is not positive, is not finite or is an integer 65535 is a missing return.
 * Pixel (u, v) at depth z is the point ((u - cx) z / fx, (v - cy) z / fy, z). */
typedef struct spincue_depth_image {
  const void* depths;
  spincue_depth_type type;
  size_t width, height;
  size_t row_stride; /* bytes from one row to the next; 0: the rows are packed */
  double fx, fy, cx, cy;
  double depth_scale; /* the length of one unit of `depths`; 0 means 1 */
  uint64_t reserved[22];
} spincue_depth_image;

/* Each call that takes a cloud first works out its sensor, pixels, strays and noise. A scene does
 * that once. It holds a copy of the points, and is immutable: any number of threads may use it. */
SPINCUE_API spincue_status spincue_scene_create(spincue_context* context,
                                                const spincue_cloud* cloud, spincue_scene** scene);
/* Its points are the pixels, row by row. */
SPINCUE_API spincue_status spincue_scene_from_depth(spincue_context* context,
                                                    const spincue_depth_image* image,
                                                    spincue_scene** scene);
/* The scene as a cloud, to pass unchanged to any call. It lasts as long as the scene. */
SPINCUE_API const spincue_cloud* spincue_scene_cloud(const spincue_scene* scene);
SPINCUE_API void spincue_scene_destroy(spincue_scene* scene);

/* A mesh's faces, each with up to SPINCUE_MAX_CORNERS corners. */
typedef struct spincue_faces {
  const uint32_t* corners; /* vertex indices, face after face */
  const uint32_t* sizes;   /* how many corners each face has */
  size_t count;
  uint64_t reserved[5];
} spincue_faces;

SPINCUE_API size_t spincue_triangle_count(const spincue_faces* faces);
/* Cuts faces, concave ones too, into triangles to train from. `triangles` holds three indices for
 * each of spincue_triangle_count(faces). */
SPINCUE_API spincue_status spincue_triangulate(spincue_context* context,
                                               const spincue_cloud* vertices,
                                               const spincue_faces* faces, uint32_t* triangles);

/* ---- Models ---- */

/* Immutable once made: any number of threads may use one model at once. */
typedef struct spincue_model spincue_model;

typedef enum spincue_classifier {
  SPINCUE_CLASSIFIER_BAYES = 0, /* the full Bayes ratio, with region and pair evidence */
  SPINCUE_CLASSIFIER_PAPER      /* Carmichael and Hebert's naive Bayes likelihood alone */
} spincue_classifier;

/* Trains from a mesh (3 * triangle_count indices into `vertices`) or, with no triangles, from a
 * cloud. Winding and hidden inner parts do not matter. */
SPINCUE_API spincue_status spincue_model_train(spincue_context* context,
                                               const spincue_cloud* vertices,
                                               const uint32_t* triangles, size_t triangle_count,
                                               spincue_model** model);
/* A copy whose coordinates are multiplied by `factor`. Poses then refer to the copy. */
SPINCUE_API spincue_status spincue_model_scale(spincue_context* context, const spincue_model* model,
                                               double factor, spincue_model** scaled);
SPINCUE_API void spincue_model_destroy(spincue_model* model);

/* The bytes of a .cue file. `bytes` holds spincue_model_saved_size(model) of them. */
SPINCUE_API size_t spincue_model_saved_size(const spincue_model* model);
SPINCUE_API spincue_status spincue_model_save(spincue_context* context, const spincue_model* model,
                                              void* bytes, size_t size);
SPINCUE_API spincue_status spincue_model_load(spincue_context* context, const void* bytes,
                                              size_t size, spincue_model** model);

#define SPINCUE_MAX_SYMMETRIES 32

/* Turning the model about `axis` through its centre by 360 / order degrees leaves it unchanged. */
typedef struct spincue_symmetry {
  double axis[3];
  int order; /* 0: any angle */
  uint64_t reserved[4];
} spincue_symmetry;

typedef struct spincue_model_info {
  double centre[3]; /* of the outer surface */
  double diameter;
  double spacing; /* between surface points */
  size_t surface_points;
  size_t pair_entries; /* in the voting table */
  bool closed;         /* false for a partial scan */
  size_t symmetry_count;
  spincue_symmetry symmetries[SPINCUE_MAX_SYMMETRIES];
  uint64_t reserved[55];
} spincue_model_info;

SPINCUE_API spincue_model_info spincue_model_describe(const spincue_model* model);
/* The sampled outer surface. Each buffer may be null, or holds an item per surface point:
 * x, y, z; an outward unit normal; and a bit for each of the 64 training views that sees it. */
SPINCUE_API void spincue_model_surface(const spincue_model* model, double* points, float* normals,
                                       uint64_t* views);

/* ---- Teaching from scans ---- */

#define SPINCUE_MAX_TAUGHT_SCANS 16U

typedef struct spincue_taught_view {
  bool joined; /* false: it overlaps the others too little or contradicts them, and is left out */
  double scene_from_model[16]; /* row-major: where the model lies in a scan that was joined */
  size_t part_points;
  uint64_t reserved[14];
} spincue_taught_view;

/* Makes a model from scans of one part on a table, which must show all round it. Between scans the
 * part may be turned over, or the sensor moved. The model's origin is its centre, and z is up in
 * the first scan that was joined. `views` may be null, or holds `count` items. */
SPINCUE_API spincue_status spincue_teach(spincue_context* context, const spincue_cloud* scans,
                                         size_t count, spincue_taught_view* views,
                                         spincue_model** model);

typedef enum spincue_teach_label {
  SPINCUE_TEACH_OTHER = 0,
  SPINCUE_TEACH_TABLE,
  SPINCUE_TEACH_PART
} spincue_teach_label;

typedef struct spincue_cut_out_result {
  size_t valid_points;
  size_t table_points, part_points; /* both 0 if no part lies on a table */
  uint64_t reserved[13];
} spincue_cut_out_result;

/* What spincue_teach takes from a scan: the largest body with table all round it. `labels` may be
 * null, or gets a spincue_teach_label for each point. */
SPINCUE_API spincue_status spincue_cut_out(spincue_context* context, const spincue_cloud* scan,
                                           uint8_t* labels, spincue_cut_out_result* result);

/* ---- Cueing and recognition ---- */

typedef enum spincue_stage {
  SPINCUE_STAGE_GEOMETRY = 0,
  SPINCUE_STAGE_CUE,
  SPINCUE_STAGE_VOTE,
  SPINCUE_STAGE_REFINE,
  SPINCUE_STAGE_VERIFY,
  SPINCUE_STAGE_COUNT
} spincue_stage;

#define SPINCUE_MAX_STAGES 8 /* room for later ones */

SPINCUE_API const char* spincue_stage_name(spincue_stage stage);

/* What a call derived from the scene, and where its time went. */
typedef struct spincue_scene_report {
  size_t valid_points;
  double extent;       /* diagonal of the scene's box, stray points aside */
  double scan_spacing; /* between neighbouring points, estimated; 0 if unknown */
  double noise;        /* of a measured point, estimated */
  double voxel;        /* the finest resampling used; 0 if there was none */
  bool has_viewpoint;  /* false: no single sensor position fits the points */
  double viewpoint[3]; /* for a profiler, a point far back along its rays */
  double stage_milliseconds[SPINCUE_MAX_STAGES];
  double serial_milliseconds; /* the part of the call spent outside parallel loops */
  const bool*
      skipped; /* per model: it is too small or too large for the scan, and was not sought */
  uint64_t reserved[45];
} spincue_scene_report;

typedef struct spincue_cue_options {
  spincue_classifier classifier;
  float threshold; /* 0 to 1: lower covers more of the object, higher keeps fewer points */
  uint64_t reserved[15];
} spincue_cue_options;

typedef struct spincue_cue_result {
  size_t kept_count;
  spincue_scene_report scene;
  uint64_t reserved[31];
} spincue_cue_result;

SPINCUE_API spincue_cue_options spincue_cue_defaults(void);
/* Scores each scene point from 0 to 1 for belonging to any of the models, and keeps the valid
 * points that reach the threshold. `scores` and `kept` (0 or 1) may be null, or hold
 * scene->count items. `result` may be null. */
SPINCUE_API spincue_status spincue_cue(spincue_context* context, const spincue_model* const* models,
                                       size_t model_count, const spincue_cloud* scene,
                                       const spincue_cue_options* options, float* scores,
                                       uint8_t* kept, spincue_cue_result* result);

typedef struct spincue_instance {
  size_t model;                /* index into the call's models */
  double scene_from_model[16]; /* row-major 4 x 4 */
  float score;                 /* 0 to 1 */
  uint64_t id;                 /* with a tracker: from 1, the same for one part from scan to scan */
  /* The rest comes from spincue_find and spincue_refine, in the pose's frame. */
  double centre[3];         /* of the model's outer surface */
  const size_t* covered_by; /* indices of the result's instances that lie on this one */
  size_t covered_by_count;
  float visible;   /* the share of its side towards the sensor that nothing hides */
  int rival_poses; /* near-symmetric poses that nothing in view rules out */
  double residual; /* the RMS distance of its points from the model */
  /* One standard deviation, in the least certain direction. The angle is in degrees. */
  double position_uncertainty, angle_uncertainty;
  /* Unit vectors along and about which the scan does not hold the pose. A symmetry is not one. */
  int free_shift_count, free_turn_count;
  double free_shifts[3][3], free_turns[3][3];
  uint64_t reserved[33];
} spincue_instance;

typedef enum spincue_objection {
  SPINCUE_OBJECTION_HIDDEN = 0,
  SPINCUE_OBJECTION_SEEN_THROUGH,
  SPINCUE_OBJECTION_NO_RETURN,
  SPINCUE_OBJECTION_RUNS_ON, /* the scan's surface goes on where the model's ends */
  SPINCUE_OBJECTION_MISFIT,
  SPINCUE_OBJECTION_NO_EDGES,
  SPINCUE_OBJECTION_SUNK,      /* into a wide plane */
  SPINCUE_OBJECTION_DIFFERS,   /* sharply, in one place: it may be another part */
  SPINCUE_OBJECTION_AMBIGUOUS, /* nothing in view tells it from another pose or model */
  SPINCUE_OBJECTION_OUTDONE    /* it collides with a better candidate */
} spincue_objection;

/* A few words for people. */
SPINCUE_API const char* spincue_objection_name(spincue_objection objection);

typedef struct spincue_rejection {
  spincue_instance candidate;  /* its model, pose and score alone */
  spincue_objection objection; /* what spoke against it most */
  uint64_t reserved[15];
} spincue_rejection;

/* Carries the parts of one scan over to the next. It serves one call at a time. */
typedef struct spincue_tracker spincue_tracker;

SPINCUE_API spincue_status spincue_tracker_create(spincue_tracker** tracker);
SPINCUE_API void spincue_tracker_destroy(spincue_tracker* tracker);

/* How the cue narrows a search. */
typedef enum spincue_cue_step {
  SPINCUE_CUE_CLASSIFIER = 1, /* spin images decide where votes are cast */
  SPINCUE_CUE_PLANES = 2,     /* wide planes, and what is too noisy, cast none */
  SPINCUE_CUE_VOTER = 4       /* a network passes over unlikely voters */
} spincue_cue_step;

typedef struct spincue_find_options {
  bool use_cue; /* false: vote from all over the scene */
  spincue_cue_options cue;
  float min_score; /* 0 to 1 */
  /* A rigid, row-major 4 x 4. Instances and the box are then in that frame. Zeros: the scene's. */
  double base_from_scene[16];
  /* The least x, y, z, then the greatest. Only parts whose centre is inside are sought, while the
   * rest of the scan still hides and supports them. Zeros: everywhere. */
  double box[6];
  /* Null, or an item per scene point. Only parts that lie on points with a nonzero item are sought,
   * as with a box. */
  const uint8_t* mask;
  /* Stops once it has this many parts that are free to pick, and gives the most pickable first.
   * 0: all parts, by score. */
  size_t max_instances;
  /* Then the call gives what it has so far, so that results depend on the machine. 0: none. */
  double time_limit_milliseconds;
  /* May be null. The search starts from the poses of the tracker's last call, which had the same
   * models. Each part keeps its id, and the nearest of its symmetric poses. */
  spincue_tracker* tracker;
  /* Null, or gets an item per scene point: its distance from the nearest instance's model, positive
   * outside it. NaN for a point that is on none. */
  float* deviations;
  size_t max_rejections;      /* how many of the best rejected candidates to give; 0: none */
  uint64_t skipped_cue_steps; /* a sum of spincue_cue_step, to measure what each is worth */
  uint64_t reserved[34];
} spincue_find_options;

/* The arrays belong to the context: see spincue_result_keep. */
typedef struct spincue_find_result {
  const spincue_instance* instances; /* best first */
  size_t instance_count;
  const float* best_scores; /* per model: its best candidate's score, reported or not */
  spincue_scene_report scene;
  bool timed_out;                      /* the time limit cut the search short */
  const spincue_rejection* rejections; /* each where nothing better explains the scan */
  size_t rejection_count;
  uint64_t reserved[58];
} spincue_find_result;

SPINCUE_API spincue_find_options spincue_find_defaults(void);
/* Finds every instance of the models, each once. `labels` may be null, or holds scene->count
 * items: 1 + the index of the instance that a point lies on, or 0. */
SPINCUE_API spincue_status spincue_find(spincue_context* context,
                                        const spincue_model* const* models, size_t model_count,
                                        const spincue_cloud* scene,
                                        const spincue_find_options* options, uint32_t* labels,
                                        spincue_find_result* result);

typedef struct spincue_refine_options {
  double base_from_scene[16]; /* the frame of the poses given and returned; as for spincue_find */
  float* deviations;          /* as for spincue_find */
  uint64_t reserved[31];
} spincue_refine_options;

SPINCUE_API spincue_refine_options spincue_refine_defaults(void);
/* Refines and scores rough poses, of which it reads the model, the pose and the id. The result has
 * an instance for each, in their order, in the symmetric pose nearest to the one given. Where there
 * is no such part, the score is low; with a score of 0 the pose is the one given. `labels` is as
 * for spincue_find. */
SPINCUE_API spincue_status spincue_refine(spincue_context* context,
                                          const spincue_model* const* models, size_t model_count,
                                          const spincue_cloud* scene,
                                          const spincue_refine_options* options,
                                          const spincue_instance* rough, size_t count,
                                          uint32_t* labels, spincue_find_result* result);

/* Measures a scan with no model at hand. */
SPINCUE_API spincue_status spincue_scene_describe(spincue_context* context,
                                                  const spincue_cloud* scene,
                                                  spincue_scene_report* report);

/* ---- Verification of the caller's own hypotheses ---- */

typedef struct spincue_verify_options {
  float min_score; /* 0 to 1 */
  uint64_t seed;   /* of the simulated annealing */
  /* For spincue_verify_clouds: null, or 16 items per cloud. They get the row-major 4 x 4 that moves
   * the cloud to where it was scored. */
  double* corrections;
  uint64_t reserved[29];
} spincue_verify_options;

SPINCUE_API spincue_verify_options spincue_verify_defaults(void);
/* Picks the subset of the hypotheses that best explains the scene. A pose may be off by about a
 * twentieth of the diameter, and is then replaced by the refined pose that was scored.
 * Sets each hypothesis's score, and `accepted` (count items) to 0 or 1. */
SPINCUE_API spincue_status spincue_verify_poses(spincue_context* context,
                                                const spincue_model* const* models,
                                                size_t model_count, const spincue_cloud* scene,
                                                const spincue_verify_options* options,
                                                spincue_instance* hypotheses, size_t count,
                                                uint8_t* accepted);
/* The same for whole or partial model clouds that are already placed in the scene's frame.
 * `scores` may be null. */
SPINCUE_API spincue_status spincue_verify_clouds(spincue_context* context,
                                                 const spincue_cloud* scene,
                                                 const spincue_verify_options* options,
                                                 const spincue_cloud* hypotheses, size_t count,
                                                 float* scores, uint8_t* accepted);

/* ---- Adaptive-scale keypoints (ASDK) ---- */

typedef struct spincue_keypoint {
  size_t index;       /* of the nearest point */
  double position[3]; /* on the surface, between its points */
  double scale;       /* the Gaussian's sigma at which the surface stands out most */
  float response;     /* the scale over the radius of curvature: 0 on a plane */
  uint64_t reserved[6];
} spincue_keypoint;

typedef struct spincue_keypoint_options {
  double min_scale, max_scale; /* 0: from the cloud's spacing */
  float min_response;
  float noise_margin; /* least response * scale, over the surface's roughness there; 0: off */
  size_t max_count;   /* keep only this many of the strongest; 0: all */
  uint64_t reserved[12];
} spincue_keypoint_options;

/* The array belongs to the context: see spincue_result_keep. */
typedef struct spincue_keypoint_result {
  const spincue_keypoint* keypoints; /* strongest first */
  size_t count;
  double min_scale, max_scale; /* the range searched */
  uint64_t reserved[12];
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
  uint64_t reserved[12];
} spincue_spin_options;

/* Where to take the images; zero-initialise it. */
typedef struct spincue_spin_queries {
  spincue_cloud centres; /* with normals, unless `axes` is given and no option compares normals */
  const float* axes;     /* x, y, z per centre, or null: spin about the normals */
  const float* radii;    /* one per centre, or null: the options' radius */
  uint64_t reserved[14];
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
  uint64_t reserved[13];
} spincue_spca_options;

typedef struct spincue_spca_component {
  double variance;  /* x'Sx, of what the earlier components left of S */
  double objective; /* <S, X> - rho |X|_1 of the best X found */
  double gap;       /* the duality gap: the optimum is at most objective + gap */
  size_t nonzeros;
  size_t decompositions;
  uint64_t reserved[3];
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
  uint64_t reserved[15];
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
