/* Carmichael and Hebert score a sample of the scene and grow from what passes. So does this, over
 * cells. The paper takes P(image) to be uniform; the Bayes classifier estimates it from the
 * sample, and pools the evidence of neighbouring cells. */
#include "cue/shape.h"

#include "base/random.h"

typedef struct search_plan {
  bool against_scene; /* divide by P(image), and use the mixture of views */
  int waves;          /* of growth, at most */
  int poolings;
} search_plan;

/* One cell in this many is a seed: about a tenth of the samples. */
#define SEED_STEP (unsigned)T(SS,4)
enum { MOST_BACKGROUND_IMAGES = 512, CELL_GRAIN = 512 };
/* Bins are far from independent, so naive Bayes counts the same evidence many times over. */
#define TEMPER T(TEM,0.12)
/* No single image says more than this, in log-odds. */
#define MOST_EVIDENCE T(ME,2)
/* Where the model is most of the scene the ratio is near 1, and must still pass. */
#define PRIOR T(PRI,1.2)

typedef struct model_search {
  sc_cue_image* images; /* of the seeds */
  sc_mixture* background;
  float* before; /* the odds as the last pass left them; NaN where not yet scored */
} model_search;

typedef struct search {
  const sc_hunt* hunt;
  search_plan plan;
  float bar;
  model_search* models;
  atomic_bool grew;
} search;

static float rate(const search* job, size_t index, const sc_cue_image* image) {
  const spincue_isa isa = job->hunt->context->isa;
  const sc_classifier* classifier = &job->hunt->targets[index].model->classifier;
  if (!job->plan.against_scene) {
    const float likelihood = SC_PICK(isa, sc_likelihood)(&classifier->whole, image, NULL);
    return sc_clamp(TEMPER * (likelihood - classifier->whole_bar), -20, 20);
  }
  const float ratio = SC_PICK(isa, sc_likelihood)(&classifier->views, image, NULL) -
                      SC_PICK(isa, sc_likelihood)(job->models[index].background, image, NULL);
  return PRIOR + sc_clamp(TEMPER * ratio, -MOST_EVIDENCE - PRIOR, MOST_EVIDENCE);
}

static void take_image(const search* job, size_t index, size_t cell, sc_cue_image* image) {
  const sc_target* target = &job->hunt->targets[index];
  SC_PICK(job->hunt->context->isa, sc_cue_image_at)
  (target->layer, target->layer->cell_sample[cell], target->diameter, image);
}

static size_t most_seeds(const sc_target* target) { return sc_blocks(target->layer->active_count, SEED_STEP); }
static size_t active_cells(const sc_target* target) { return target->layer->active_count; }
static size_t one(const sc_target* target) { (void)target; return 1; }

/* A random cell of each run of SEED_STEP. */
static size_t seed_cell(const sc_target* target, size_t seed) {
  uint64_t random = seed;
  const size_t at = seed * SEED_STEP + sc_random_below(&random, SEED_STEP);
  return target->layer->active[sc_fewer(at, target->layer->active_count - 1)];
}

static void clear_odds(void* data, size_t index, size_t begin, size_t end) {
  const search* job = data;
  const sc_target* target = &job->hunt->targets[index];
  for (size_t cell = begin; cell < end; ++cell) {
    target->odds[cell] = job->models[index].before[cell] = NAN;
  }
}

static void image_seeds(void* data, size_t index, size_t begin, size_t end) {
  const search* job = data;
  for (size_t seed = begin; seed < end; ++seed) {
    take_image(job, index, seed_cell(&job->hunt->targets[index], seed), &job->models[index].images[seed]);
  }
}

static void fit_background(void* data, size_t index, size_t begin, size_t end) {
  (void)begin;
  (void)end;
  const search* job = data;
  const size_t seeds = most_seeds(&job->hunt->targets[index]);
  const size_t count = sc_fewer(seeds, MOST_BACKGROUND_IMAGES);
  sc_cue_image images[MOST_BACKGROUND_IMAGES];
  uint8_t labels[MOST_BACKGROUND_IMAGES];
  for (size_t i = 0; i < count; ++i) images[i] = job->models[index].images[seeds * i / count];
  /* Few images to a component would explain themselves too well. */
  const sc_mixture_plan plan = {(int)sc_fewer(1 + count / (size_t)T(BGN,48), SC_COMPONENTS), 2, T(BSM,0.08F)};
  SC_PICK(job->hunt->context->isa, sc_mixture_fit)(images, count, plan, labels, job->models[index].background);
}

static void rate_seeds(void* data, size_t index, size_t begin, size_t end) {
  const search* job = data;
  const sc_target* target = &job->hunt->targets[index];
  for (size_t seed = begin; seed < end; ++seed) {
    target->odds[seed_cell(target, seed)] = rate(job, index, &job->models[index].images[seed]);
  }
}

static void grow(void* data, size_t index, size_t begin, size_t end) {
  search* job = data;
  const sc_target* target = &job->hunt->targets[index];
  const float* before = job->models[index].before;
  bool grew = false;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t cell = target->layer->active[i];
    target->odds[cell] = before[cell];
    if (!isnan(before[cell])) continue;
    uint32_t around[27];
    const size_t count = sc_around_cells(&target->layer->level.around[cell], around);
    bool beside_passed = false;
    for (size_t k = 0; k < count; ++k) beside_passed |= before[around[k]] >= job->bar + T(GB,1);
    if (!beside_passed) continue;
    sc_cue_image image;
    take_image(job, index, cell, &image);
    target->odds[cell] = rate(job, index, &image);
    grew = true;
  }
  if (grew) job->grew = true;
}

static void pool(void* data, size_t index, size_t begin, size_t end) {
  const search* job = data;
  const sc_target* target = &job->hunt->targets[index];
  const float* before = job->models[index].before;
  for (size_t i = begin; i < end; ++i) {
    const uint32_t cell = target->layer->active[i];
    uint32_t around[27];
    const size_t count = sc_around_cells(&target->layer->level.around[cell], around);
    float sum = 0;
    float scored = 0;
    for (size_t k = 0; k < count; ++k) {
      const float odds = before[around[k]];
      sum += isnan(odds) ? 0 : odds;
      scored += isnan(odds) ? 0.0F : 1.0F;
    }
    target->odds[cell] = scored > 0 ? sum / scored : NAN;
  }
}

static void close_odds(void* data, size_t index, size_t begin, size_t end) {
  const sc_target* target = &((const search*)data)->hunt->targets[index];
  for (size_t cell = begin; cell < end; ++cell) {
    const float unscored = target->layer->cell_sample[cell] == SC_NONE ? -INFINITY : -2 * MOST_EVIDENCE;
    if (isnan(target->odds[cell])) target->odds[cell] = unscored;
  }
}

/* Runs a task that reads `before` and writes the odds of every active cell. */
static bool run_pass(search* job, sc_target_task task) {
  for (size_t i = 0; i < job->hunt->count; ++i) {
    float* held = job->hunt->targets[i].odds;
    job->hunt->targets[i].odds = job->models[i].before;
    job->models[i].before = held;
  }
  return sc_hunt_parallel(job->hunt, active_cells, CELL_GRAIN, task, job);
}

bool sc_cue_by_shape(const sc_hunt* hunt, spincue_classifier classifier, float bar) {
  spincue_context* context = hunt->context;
  const sc_mark mark = sc_arena_mark(&context->scratch);
  const search_plan bayes = {true, (int)T(WAV,1), (int)T(POOL,2)};
  const search_plan paper = {false, 64, 0};
  search job = {hunt, classifier == SPINCUE_CLASSIFIER_PAPER ? paper : bayes, bar,
                SC_NEW(&context->scratch, model_search, hunt->count), true};
  for (size_t i = 0; i < hunt->count && job.models; ++i) {
    sc_target* target = &hunt->targets[i];
    target->odds = SC_NEW(&context->keep, float, sc_target_cells(target));
    job.models[i].before = SC_NEW(&context->keep, float, sc_target_cells(target));
    job.models[i].images = SC_NEW(&context->scratch, sc_cue_image, most_seeds(target));
    job.models[i].background = SC_NEW(&context->scratch, sc_mixture, 1);
  }
  sc_progress(context, "cueing", 0.4);
  sc_hunt_parallel(hunt, sc_target_cells, 16384, clear_odds, &job);
  sc_hunt_parallel(hunt, most_seeds, 64, image_seeds, &job);
  if (job.plan.against_scene) sc_hunt_parallel(hunt, one, 1, fit_background, &job);
  if (!sc_hunt_parallel(hunt, most_seeds, 128, rate_seeds, &job)) return false;
  for (int wave = 0; wave < job.plan.waves && atomic_exchange(&job.grew, false); ++wave) run_pass(&job, grow);
  for (int pass = 0; pass < job.plan.poolings; ++pass) run_pass(&job, pool);
  sc_hunt_parallel(hunt, sc_target_cells, 16384, close_odds, &job);
  sc_arena_release(&context->scratch, mark);
  sc_lap(context, SPINCUE_STAGE_CUE);
  return sc_ok(context);
}

spincue_cue_options spincue_cue_defaults(void) { return (spincue_cue_options){SPINCUE_CLASSIFIER_BAYES, 0.5F}; }

bool sc_check_cue_options(spincue_context* context, const spincue_cue_options* options) {
  if (options->classifier != SPINCUE_CLASSIFIER_BAYES && options->classifier != SPINCUE_CLASSIFIER_PAPER) {
    return sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the classifier is unknown");
  }
  return sc_check_share(context, options->threshold, "threshold");
}
