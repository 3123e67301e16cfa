/* Training, after Naikal, Yang and Sastry (2011): take spin images in each training view, cluster
 * them into words, and keep the words in the sparse components of the views' word histograms. */
#include "model/words.h"

#include "base/random.h"
#include "base/sort.h"
#include "descriptor/spin_image.h"
#include "spca/spca.h"

enum {
  WORDS = SPINCUE_WORD_COUNT,
  CENTRES = 400, /* the same in every view, so that histograms differ by view and not by chance */
  CLUSTERING_ROUNDS = 6,
  COMPONENTS = 4,
  MOST_DECOMPOSITIONS = 30, /* per component, which bounds the time of training */
  IMAGE_GRAIN = 512
};
/* In sizes. A wider support takes in too much clutter, a narrower one too little shape. */
constexpr double SUPPORT_RADIUS = 0.28;
/* 60 degrees, as in Johnson and Hebert: it shuts out most clutter. */
constexpr float SUPPORT_ANGLE_COS = 0.5F;
/* Rho, as a share of the words' mean variance. */
constexpr double SPARSITY = 0.5;
/* Only the supports are used, and they settle long before the loadings. */
constexpr double TOLERANCE = 0.01;

typedef struct training {
  const sc_surface* surface;
  spincue_isa isa;
  sc_words* words;
  uint32_t view_start[SC_VIEWS + 1]; /* of each view's images */
  float (*images)[SC_WORD_BINS];     /* rooted; NaN where there is none */
  uint8_t* labels;                   /* per image */
  sc_points* visible;                /* per worker */
  sc_spin_square* squares;           /* a set per worker */
} training;

spincue_spin_options sc_words_spin(double diameter) {
  return (spincue_spin_options){.radius = SUPPORT_RADIUS * diameter,
                                .width = SC_WORD_WIDTH,
                                .support_angle_cos = SUPPORT_ANGLE_COS};
}

static void describe_view(void* data, size_t view, size_t, int worker) {
  const training* job = data;
  const sc_points* points = &job->surface->points;
  sc_points* visible = &job->visible[worker];
  size_t count = 0;
  for (size_t i = 0; i < points->count; ++i) {
    sc_set(visible->at, count, sc_get(points->at, i));
    sc_set(visible->normal, count, sc_get(points->normal, i));
    count += job->surface->views[i] >> view & 1;
  }
  visible->count = count;

  const spincue_spin_options options = sc_words_spin(1);
  sc_spin_square* squares = job->squares + (size_t)worker * sc_spin_squares(&options);
  for (size_t i = 0; i < job->view_start[view + 1] - job->view_start[view]; ++i) {
    const sc_v3 normal = sc_get(visible->normal, i);
    const sc_spin_query query = {sc_get(visible->at, i), normal, normal, (float)options.radius};
    float* image = job->images[job->view_start[view] + i];
    if (!SC_PICK(job->isa, sc_spin_image)(visible, nullptr, &query, &options, squares, image)) {
      image[0] = NAN;
    }
    SC_PICK(job->isa, sc_root_image)(image);
  }
}

static bool describe_views(spincue_context* context, training* job) {
  sc_arena* scratch = &context->scratch;
  const size_t points = job->surface->points.count;
  for (size_t i = 0; i < sc_fewer(CENTRES, points); ++i) {
    for (int view = 0; view < SC_VIEWS; ++view) {
      job->view_start[view] += job->surface->views[i] >> view & 1;
    }
  }
  const size_t images = sc_prefix_sum(job->view_start, SC_VIEWS);
  const size_t workers = (size_t)context->threads;
  const spincue_spin_options options = sc_words_spin(1);
  job->images = sc_arena_take(scratch, images, sizeof *job->images);
  job->labels = SC_NEW(scratch, uint8_t, images);
  job->squares = SC_NEW(scratch, sc_spin_square, workers * sc_spin_squares(&options));
  job->visible = SC_NEW(scratch, sc_points, workers);
  for (size_t worker = 0; worker < workers && sc_ok(context); ++worker) {
    job->visible[worker] = sc_new_points(scratch, points);
  }
  return sc_parallel(context, SC_VIEWS, 1, describe_view, job);
}

static void label_images(void* data, size_t begin, size_t end, int) {
  const training* job = data;
  for (size_t i = begin; i < end; ++i) {
    job->labels[i] = SC_PICK(job->isa, sc_nearest_word)(job->words, job->images[i]);
  }
}

/* Moves each word to the mean of its images, and sets its frequency. */
static void move_centres(const training* job, size_t images) {
  float sums[WORDS][SC_WORD_BINS] = {};
  float counts[WORDS] = {};
  float total = 0;
  for (size_t i = 0; i < images; ++i) {
    const uint8_t word = job->labels[i];
    if (word == SPINCUE_NO_WORD) continue;
    for (size_t bin = 0; bin < SC_WORD_BINS; ++bin) sums[word][bin] += job->images[i][bin];
    ++counts[word];
    ++total;
  }
  for (size_t word = 0; word < WORDS; ++word) {
    job->words->frequency[word] = counts[word] / sc_max(total, 1);
    for (size_t bin = 0; bin < SC_WORD_BINS && counts[word] > 0; ++bin) {
      job->words->centres[bin][word] = sums[word][bin] / counts[word];
    }
  }
}

/* Lloyd's k-means, from randomly chosen images. */
static bool cluster(spincue_context* context, training* job) {
  const uint32_t images = job->view_start[SC_VIEWS];
  uint64_t seed = 1;
  for (size_t word = 0; word < WORDS && images > 0; ++word) {
    const float* image = job->images[sc_random_below(&seed, images)];
    for (size_t bin = 0; bin < SC_WORD_BINS; ++bin) {
      job->words->centres[bin][word] = sc_max(image[bin], 0);
    }
  }
  for (int round = 0; round < CLUSTERING_ROUNDS; ++round) {
    if (!sc_parallel(context, images, IMAGE_GRAIN, label_images, job)) return false;
    move_centres(job, images);
  }
  return true;
}

/* Of the views' normalised histograms. A view counts by its images: a partial scan has views
 * that see almost nothing. */
static void covary(const training* job, double* covariance) {
  const double images = job->view_start[SC_VIEWS];
  for (int view = 0; view < SC_VIEWS; ++view) {
    const double count = job->view_start[view + 1] - job->view_start[view];
    if (count == 0) continue;
    double deviations[WORDS];
    for (size_t word = 0; word < WORDS; ++word) deviations[word] = -job->words->frequency[word];
    for (size_t i = job->view_start[view]; i < job->view_start[view + 1]; ++i) {
      if (job->labels[i] != SPINCUE_NO_WORD) deviations[job->labels[i]] += 1 / count;
    }
    for (size_t i = 0; i < WORDS; ++i) {
      for (size_t j = 0; j < WORDS; ++j) {
        covariance[i * WORDS + j] += count / images * (deviations[i] * deviations[j]);
      }
    }
  }
}

static bool choose_words(spincue_context* context, const training* job) {
  sc_words* words = job->words;
  double* covariance = SC_ZEROS(&context->scratch, double, WORDS* WORDS);
  if (!sc_ok(context)) return false;
  covary(job, covariance);
  double total = 0;
  for (size_t word = 0; word < WORDS; ++word) total += covariance[word * (WORDS + 1)];
  if (total < 1e-12) {
    /* All views look alike, so no word is more informative than another. */
    for (size_t word = 0; word < WORDS; ++word) words->kept[word] = 1;
    words->variance_share = 1;
    return true;
  }

  const spincue_spca_options options = {.method = SPINCUE_SPCA_ALTERNATING,
                                        .tolerance = TOLERANCE,
                                        .max_decompositions = MOST_DECOMPOSITIONS};
  double loadings[COMPONENTS * WORDS];
  spincue_spca_component components[COMPONENTS];
  if (!sc_sparse_pca(context, covariance, WORDS, SPARSITY * total / WORDS, COMPONENTS, &options,
                     loadings, components)) {
    return false;
  }
  words->components = COMPONENTS;
  for (size_t k = 0; k < COMPONENTS; ++k) {
    words->gap = sc_max(words->gap, (float)(components[k].gap / components[0].variance));
    for (size_t word = 0; word < WORDS; ++word)
      words->kept[word] |= loadings[k * WORDS + word] != 0;
  }
  for (size_t word = 0; word < WORDS; ++word) {
    if (words->kept[word]) words->variance_share += (float)(covariance[word * (WORDS + 1)] / total);
  }
  return true;
}

bool sc_words_train(spincue_context* context, const sc_surface* surface, sc_words* words) {
  memset(words, 0, sizeof *words);
  training job = {.surface = surface, .isa = context->isa, .words = words};
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const bool trained =
      describe_views(context, &job) && cluster(context, &job) && choose_words(context, &job);
  sc_arena_release(&context->scratch, mark);
  return trained;
}
