/* Carmichael and Hebert score a sample of the scene and grow from what passes, with P(image) taken
 * to be uniform. The Bayes classifier estimates it from the sample, and averages the evidence of
 * neighbouring cells, which finds as much as growing does. */
#include "cue/shape.h"

#include "base/random.h"
#include "cue/mixture.h"

/* One cell in this many is a seed: about one sample in sixteen. */
enum { SEED_STEP = 4 };
enum { MOST_BACKGROUND_IMAGES = 512, IMAGES_PER_COMPONENT = 24, CELL_GRAIN = 128, SEED_GRAIN = 32 };
/* Bins are far from independent, so naive Bayes counts the same evidence many times over. */
constexpr float TEMPER = 0.08F;
/* No single image says more than this, in log-odds. */
constexpr float MOST_EVIDENCE = 2.5F;

typedef struct search_plan {
  bool against_scene; /* divide by P(image), and use the mixture of views */
  int growth_passes;  /* at most */
  int smoothing_passes;
} search_plan;

typedef enum cell_state { UNSCORED, FAILED, PASSED } cell_state;

/* The search of one layer, for all of its cues at once. */
typedef struct search {
  spincue_isa isa;
  search_plan plan;
  float threshold;
  const sc_layer* layer;
  sc_cue** cues;
  size_t cue_count;
  sc_cue_image* images; /* of the seeds */
  sc_mixture* background;
  uint8_t *state, *next_state; /* per cell */
  float** smoothed;            /* per cue, per cell */
  atomic_bool grew;
} search;

static void rate(const search* job, size_t cell, const sc_cue_image* image) {
  const bool bayes = job->plan.against_scene;
  const float usual = bayes ? SC_PICK(job->isa, sc_likelihood)(job->background, image, nullptr) : 0;
  bool passed = false;
  for (size_t i = 0; i < job->cue_count; ++i) {
    const sc_classifier* classifier = job->cues[i]->classifier;
    const float own = SC_PICK(job->isa, sc_likelihood)(
        bayes ? &classifier->views : &classifier->whole, image, nullptr);
    const float ratio = TEMPER * (own - (bayes ? usual : classifier->whole_threshold));
    const float odds = sc_clamp(ratio, -MOST_EVIDENCE, MOST_EVIDENCE);
    job->cues[i]->odds[cell] = odds;
    passed |= odds >= job->threshold;
  }
  job->next_state[cell] = passed ? PASSED : FAILED;
}

/* A random cell of each run of SEED_STEP. */
static size_t seed_cell(const sc_layer* layer, size_t seed) {
  uint64_t random = seed;
  const size_t at = seed * SEED_STEP + sc_random_below(&random, SEED_STEP);
  return layer->active[sc_fewer(at, layer->active_count - 1)];
}

static void clear_cells(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  memset(job->next_state + begin, UNSCORED, end - begin);
  for (size_t i = 0; i < job->cue_count; ++i) {
    for (size_t cell = begin; cell < end; ++cell) {
      job->cues[i]->odds[cell] = job->smoothed[i][cell] =
          job->layer->cell_sample[cell] == SC_NONE ? -INFINITY : -MOST_EVIDENCE;
    }
  }
}

static void image_seeds(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  for (size_t seed = begin; seed < end; ++seed) {
    SC_PICK(job->isa, sc_cue_image_at)
    (job->layer, job->layer->cell_sample[seed_cell(job->layer, seed)], &job->images[seed]);
  }
}

static void fit_background(const search* job, size_t seeds) {
  const size_t count = sc_fewer(seeds, MOST_BACKGROUND_IMAGES);
  sc_cue_image images[MOST_BACKGROUND_IMAGES];
  uint8_t labels[MOST_BACKGROUND_IMAGES];
  for (size_t i = 0; i < count; ++i) images[i] = job->images[seeds * i / count];
  const sc_mixture_plan plan = {1 + (int)(count / IMAGES_PER_COMPONENT), 2, SC_SMOOTHING};
  SC_PICK(job->isa, sc_mixture_fit)(images, count, plan, labels, job->background);
}

static void rate_seeds(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  for (size_t seed = begin; seed < end; ++seed)
    rate(job, seed_cell(job->layer, seed), &job->images[seed]);
}

static void grow(void* data, size_t begin, size_t end, int) {
  search* job = data;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t cell = job->layer->active[i];
    if (job->state[cell] != UNSCORED) continue;
    uint32_t around[27];
    const size_t count = sc_around_cells(&job->layer->level.around[cell], around);
    bool beside_passed = false;
    for (size_t k = 0; k < count; ++k) beside_passed |= job->state[around[k]] == PASSED;
    if (!beside_passed) continue;
    sc_cue_image image;
    SC_PICK(job->isa, sc_cue_image_at)(job->layer, job->layer->cell_sample[cell], &image);
    rate(job, cell, &image);
    atomic_store_explicit(&job->grew, true, memory_order_relaxed);
  }
}

static void smooth(void* data, size_t begin, size_t end, int) {
  const search* job = data;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t cell = job->layer->active[i];
    uint32_t around[27];
    const size_t count = sc_around_cells(&job->layer->level.around[cell], around);
    size_t scored = 0;
    for (size_t k = 0; k < count; ++k) {
      around[scored] = around[k];
      scored += job->state[around[k]] != UNSCORED;
    }
    if (scored == 0) continue;
    job->next_state[cell] = FAILED;
    for (size_t cue = 0; cue < job->cue_count; ++cue) {
      float sum = 0;
      for (size_t k = 0; k < scored; ++k) sum += job->cues[cue]->odds[around[k]];
      job->smoothed[cue][cell] = sum / (float)scored;
    }
  }
}

/* A pass reads `state`, as the last one left it, and writes `next_state`. */
static bool run_pass(spincue_context* context, search* job, sc_task task) {
  memcpy(job->state, job->next_state, job->layer->level.bins.grid.count);
  return sc_parallel(context, job->layer->active_count, CELL_GRAIN, task, job);
}

static bool search_layer(spincue_context* context, search* job) {
  const size_t cells = job->layer->level.bins.grid.count;
  const size_t seeds = sc_blocks(job->layer->active_count, SEED_STEP);
  job->images = SC_NEW(&context->scratch, sc_cue_image, seeds);
  job->background = SC_NEW(&context->scratch, sc_mixture, 1);
  job->state = SC_NEW(&context->scratch, uint8_t, cells);
  job->next_state = SC_NEW(&context->scratch, uint8_t, cells);
  for (size_t i = 0; i < job->cue_count; ++i) {
    job->cues[i]->odds = SC_NEW(&context->keep, float, cells);
    job->smoothed[i] = SC_NEW(&context->keep, float, cells);
  }
  sc_parallel(context, cells, 4096, clear_cells, job);
  if (!sc_parallel(context, seeds, SEED_GRAIN, image_seeds, job)) return false;
  if (job->plan.against_scene) fit_background(job, seeds);
  if (!sc_parallel(context, seeds, SEED_GRAIN, rate_seeds, job)) return false;
  job->grew = true;
  for (int pass = 0; pass < job->plan.growth_passes && atomic_exchange(&job->grew, false); ++pass)
    run_pass(context, job, grow);
  for (int pass = 0; pass < job->plan.smoothing_passes && run_pass(context, job, smooth); ++pass) {
    for (size_t i = 0; i < job->cue_count; ++i) {
      float* held = job->cues[i]->odds;
      job->cues[i]->odds = job->smoothed[i];
      job->smoothed[i] = held;
    }
  }
  if (!sc_ok(context)) return false;
  for (size_t i = 0; i < job->cue_count && job->plan.against_scene; ++i)
    sc_weigh_mixture(job->layer, job->cues[i]->odds);
  return true;
}

bool sc_cue_by_shape(spincue_context* context, const sc_scene* scene, spincue_classifier classifier,
                     float threshold, sc_cue* cues, size_t count) {
  const search_plan bayes = {.against_scene = true, .smoothing_passes = 2};
  const search_plan paper = {.growth_passes = 64};
  for (size_t layer = 0; layer < scene->layer_count; ++layer) {
    const sc_mark mark = sc_arena_mark(&context->scratch);
    search job = {.isa = context->isa,
                  .plan = classifier == SPINCUE_CLASSIFIER_PAPER ? paper : bayes,
                  .threshold = threshold,
                  .layer = &scene->layers[layer]};
    job.cues = SC_NEW(&context->scratch, sc_cue*, count);
    job.smoothed = SC_NEW(&context->scratch, float*, count);
    if (!sc_progress(context, "cueing", 0.4)) return false;
    for (size_t i = 0; i < count; ++i) {
      if (cues[i].layer == job.layer) job.cues[job.cue_count++] = &cues[i];
    }
    if (!search_layer(context, &job)) return false;
    sc_arena_release(&context->scratch, mark);
  }
  sc_lap(context, SPINCUE_STAGE_CUE);
  return true;
}

spincue_cue_options spincue_cue_defaults() {
  return (spincue_cue_options){.classifier = SPINCUE_CLASSIFIER_BAYES, .threshold = 0.5F};
}

bool sc_check_cue_options(spincue_context* context, const spincue_cue_options* options) {
  if (options->classifier != SPINCUE_CLASSIFIER_BAYES &&
      options->classifier != SPINCUE_CLASSIFIER_PAPER) {
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the classifier is unknown");
  }
  return sc_check_share(context, options->threshold, "threshold");
}
