/* Every call of the core on arbitrary floats: as points, normals, poses and options. */
#include <spincue/spincue.h>

#include "fuzz/input.h"

enum { MOST_EXTRA_POINTS = 512, SPIN_WIDTH = 4, SPIN_BINS = 45 };

static spincue_context* contexts[2];
static mesh lump;
static const spincue_model* model;
static body truth;
static scan clean;

int LLVMFuzzerInitialize(int*, char***) {
  contexts[0] = make_context((spincue_context_options){.threads = 1});
  contexts[1] = make_context((spincue_context_options){.threads = 1, .isa = SPINCUE_ISA_BASELINE});
  lump = make_lump();
  model = train_mesh(contexts[0], &lump);
  truth = on_table(&lump, 0, 0, 10, 40);
  clean = scan_table(&truth, 1, 80, 0.2);
  return 0;
}

/* Mostly the usual value, or few inputs would get past the checks of the arguments. */
static double usual_or_any(input* in, double usual) {
  switch (take_uint8(in) % 16) {
    case 1:
      return take_float(in);
    case 2:
      return take_double(in);
    case 3:
      return usual * take_int8(in) / 16;
    default:
      return usual;
  }
}

static vec3 take_point(input* in, bool near_the_scene) {
  double xyz[3];
  for (int i = 0; i < 3; ++i) {
    xyz[i] = near_the_scene ? take_int8(in) + (i == 2 ? 700.0 : 0) : take_float(in);
  }
  return (vec3){xyz[0], xyz[1], xyz[2]};
}

/* A real scan or nothing, then points from the input, all under an arbitrary affine map. The
 * caller frees the points and the normals. */
static spincue_cloud take_cloud(input* in) {
  const uint8_t flags = take_uint8(in);
  pose map = no_motion();
  const double scale = usual_or_any(in, 1);
  for (int i = 0; i < 12; ++i)
    map.m[i] = scale * (flags & 1 ? usual_or_any(in, map.m[i]) : map.m[i]);
  double viewpoint[3];
  for (int i = 0; i < 3; ++i) viewpoint[i] = usual_or_any(in, 0);

  size_t count = flags & 2 ? clean.count : 0;
  vec3* points = allocate(count + MOST_EXTRA_POINTS, sizeof *points);
  memcpy(points, clean.points, count * sizeof *points);
  for (int i = 0; i < MOST_EXTRA_POINTS && in->size > 0; ++i) {
    const size_t at = flags & 4 && count > 0 ? take_uint16(in) % count : count++;
    points[at] = take_point(in, flags & 8);
  }
  float* normals = flags & 16 ? allocate(3 * count, sizeof *normals) : nullptr;
  /* Exactly as long as the points, so that a read past them is seen. */
  const size_t stride = flags & 32 ? 3 * sizeof(double) : 3 * sizeof(float);
  char* packed = allocate(count * stride, 1);
  for (size_t i = 0; i < count; ++i) {
    const vec3 moved = transform(map, points[i]);
    const float narrow[] = {(float)moved.x, (float)moved.y, (float)moved.z};
    memcpy(packed + i * stride, flags & 32 ? (const void*)&moved : narrow, stride);
    if (normals) memcpy(normals + 3 * (count - 1 - i), narrow, sizeof narrow);
  }
  free(points);
  return (spincue_cloud){.points = packed,
                         .count = count,
                         .stride = stride,
                         .scalar = flags & 32 ? SPINCUE_FLOAT64 : SPINCUE_FLOAT32,
                         .normals = normals,
                         .normal_stride = 3 * sizeof(float),
                         .width = flags & 64 ? clean.width : 0,
                         .viewpoint = {viewpoint[0], viewpoint[1], viewpoint[2]}};
}

static void fuzz_find(spincue_context* context, input* in, const spincue_cloud* cloud) {
  spincue_find_options options = spincue_find_defaults();
  options.use_cue = take_uint8(in) % 4 != 1;
  options.cue.classifier = take_uint8(in) % 2;
  options.cue.threshold = (float)usual_or_any(in, options.cue.threshold);
  options.min_score = (float)usual_or_any(in, options.min_score);
  check_cue(context, model, cloud, &options.cue);
  check_find(context, model, cloud, &options);
}

static void fuzz_describe(spincue_context* context, input*, const spincue_cloud* cloud) {
  spincue_scene_report report;
  if (succeeded(context, spincue_scene_describe(context, cloud, &report))) {
    require(report.valid_points <= cloud->count && report.extent >= 0 && report.scan_spacing >= 0);
  }
}

static void fuzz_train(spincue_context* context, input* in, const spincue_cloud* cloud) {
  uint32_t corners[3 * 8];
  const size_t triangle_count = take_uint8(in) % 9;
  for (size_t i = 0; i < 3 * triangle_count; ++i) corners[i] = take_uint8(in) % (cloud->count + 1);
  spincue_model* trained = nullptr;
  if (succeeded(context, spincue_model_train(context, cloud, corners, triangle_count, &trained))) {
    /* Whatever training makes, loading accepts. */
    size_t size;
    uint8_t* file = save_model(context, trained, &size);
    spincue_model* loaded = nullptr;
    require(succeeded(context, spincue_model_load(context, file, size, &loaded)));
    check_find(context, loaded, cloud, nullptr);
    spincue_model_destroy(loaded);
    free(file);
  }
  spincue_model_destroy(trained);
}

static void fuzz_verify_poses(spincue_context* context, input* in, const spincue_cloud* cloud) {
  spincue_instance poses[2] = {};
  for (int i = 0; i < 16; ++i) {
    poses[0].scene_from_model[i] = truth.scene_from_model.m[i];
    poses[1].scene_from_model[i] = usual_or_any(in, truth.scene_from_model.m[i]);
  }
  uint8_t accepted[2];
  if (succeeded(context,
                spincue_verify_poses(context, &model, 1, cloud, nullptr, poses, 2, accepted))) {
    require(is_score(poses[0].score) && is_score(poses[1].score));
  }
}

static void fuzz_verify_clouds(spincue_context* context, input* in, const spincue_cloud* cloud) {
  const spincue_cloud scene = take_uint8(in) % 2 ? view_of(&clean) : *cloud;
  uint8_t accepted;
  float score;
  if (succeeded(context,
                spincue_verify_clouds(context, &scene, nullptr, cloud, 1, &score, &accepted))) {
    require(is_score(score));
  }
}

static void fuzz_keypoints(spincue_context* context, input* in, const spincue_cloud* cloud) {
  spincue_keypoint_options options =
      take_uint8(in) % 2 ? spincue_keypoint_model_defaults(model) : spincue_keypoint_defaults();
  options.min_scale = usual_or_any(in, options.min_scale);
  options.max_scale = usual_or_any(in, options.max_scale);
  options.min_response = (float)usual_or_any(in, options.min_response);
  const spincue_cloud* candidates = take_uint8(in) % 2 ? cloud : nullptr;
  spincue_keypoint_result result;
  if (succeeded(context, spincue_keypoints(context, cloud, candidates, &options, &result))) {
    for (size_t i = 0; i < result.count; ++i) {
      require(result.keypoints[i].index < cloud->count && result.keypoints[i].scale > 0);
    }
  }
}

static void fuzz_spin_images(spincue_context* context, input* in, const spincue_cloud* cloud) {
  enum { MOST_CENTRES = 4 };
  const uint8_t flags = take_uint8(in);
  spincue_spin_options options = {.width = SPIN_WIDTH, .radial = flags & 1, .angular = flags & 2};
  options.radius = usual_or_any(in, 40);
  options.support_angle_cos = (float)usual_or_any(in, flags & 4 ? 0.5 : 0);
  float axes[3 * MOST_CENTRES], radii[MOST_CENTRES], images[MOST_CENTRES * SPIN_BINS];
  for (int i = 0; i < 3 * MOST_CENTRES; ++i) axes[i] = (float)usual_or_any(in, i % 3 == 2);
  for (int i = 0; i < MOST_CENTRES; ++i) radii[i] = (float)usual_or_any(in, 30);
  spincue_spin_queries queries = {
      .centres = *cloud, .axes = flags & 8 ? nullptr : axes, .radii = flags & 16 ? radii : nullptr};
  queries.centres.width = 0;
  if (cloud->count > MOST_CENTRES) {
    queries.centres.points =
        (const char*)cloud->points + (cloud->count - MOST_CENTRES) * cloud->stride;
    queries.centres.count = MOST_CENTRES;
  }
  succeeded(context, spincue_spin_images(context, cloud, &queries, &options, images, SPIN_BINS));
}

static void fuzz_sparse_pca(spincue_context* context, input* in, const spincue_cloud*) {
  spincue_spca_options options = spincue_spca_defaults();
  options.method = take_uint8(in) % 2;
  options.tolerance = usual_or_any(in, options.tolerance);
  options.max_decompositions = take_uint8(in);
  double covariance[9], loadings[6];
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column <= row; ++column) {
      covariance[3 * row + column] = covariance[3 * column + row] =
          usual_or_any(in, 3 - row + column);
    }
  }
  const double rho = usual_or_any(in, 0.5);
  if (succeeded(context,
                spincue_sparse_pca(context, covariance, 3, rho, 2, &options, loadings, nullptr))) {
    for (int i = 0; i < 6; ++i) require(isfinite(loadings[i]));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static void (*const TARGETS[])(spincue_context*, input*, const spincue_cloud*) = {
      fuzz_find,          fuzz_find,      fuzz_describe,    fuzz_verify_poses,
      fuzz_verify_clouds, fuzz_keypoints, fuzz_spin_images, fuzz_sparse_pca};
  enum { OPTION_BYTES = 32 };
  input in = {data, size};
  const uint8_t choice = take_uint8(&in);
  uint8_t option_bytes[OPTION_BYTES];
  input options = {take(&in, option_bytes, OPTION_BYTES), OPTION_BYTES};
  const spincue_cloud cloud = take_cloud(&in);
  /* Training is slow, so it gets few of the choices. */
  (choice % 128 < 4 ? fuzz_train : TARGETS[choice % COUNT_OF(TARGETS)])(contexts[choice / 128],
                                                                        &options, &cloud);
  free((void*)cloud.points);
  free((void*)cloud.normals);
  return 0;
}
