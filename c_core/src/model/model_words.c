/* What a trained model offers to a pipeline of single stages: its words and its keypoint scales. */
#include "model/model.h"
#include "model/words.h"

/* In sizes: from fine relief that a scanner still resolves to bumps that occlusion spares. */
constexpr double FINEST_SCALE = 1.0 / 300;
constexpr double COARSEST_SCALE = 1.0 / 16;
enum { IMAGE_GRAIN = 512 };

spincue_keypoint_options spincue_keypoint_model_defaults(const spincue_model* model) {
  spincue_keypoint_options options = spincue_keypoint_defaults();
  if (model) {
    options.min_scale = FINEST_SCALE * model->frame.unit;
    options.max_scale = COARSEST_SCALE * model->frame.unit;
  }
  return options;
}

spincue_words_info spincue_model_words(const spincue_model* model) {
  if (!model) return (spincue_words_info){};
  const sc_words* words = &model->words;
  spincue_words_info info = {.spin = sc_words_spin(model->frame.unit),
                             .spacing = model->surface.spacing * model->frame.unit,
                             .components = words->components,
                             .variance_share = words->variance_share,
                             .gap = words->gap};
  for (size_t word = 0; word < SPINCUE_WORD_COUNT; ++word) {
    info.kept[word] = words->kept[word] != 0;
    info.kept_count += info.kept[word];
    info.frequency[word] = words->frequency[word];
  }
  return info;
}

typedef struct assignment {
  const sc_words* vocabulary;
  spincue_isa isa;
  const float* images;
  size_t stride;
  uint8_t* words;
} assignment;

static void assign(void* data, size_t begin, size_t end, int) {
  const assignment* job = data;
  for (size_t i = begin; i < end; ++i) {
    float roots[SC_WORD_BINS];
    memcpy(roots, job->images + i * job->stride, sizeof roots);
    SC_PICK(job->isa, sc_root_image)(roots);
    job->words[i] = SC_PICK(job->isa, sc_nearest_word)(job->vocabulary, roots);
  }
}

spincue_status spincue_assign_words(spincue_context* context, const spincue_model* model,
                                    const float* images, size_t stride, size_t count,
                                    uint8_t* words) {
  if (!sc_begin(context)) return SPINCUE_INVALID_ARGUMENT;
  if (!model || (count > 0 && (!images || !words))) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the model, the images or the words are null");
  } else if (count > 0 && (stride < SC_WORD_BINS || stride > PTRDIFF_MAX / sizeof(float) / count)) {
    sc_fail(context, SPINCUE_INVALID_ARGUMENT, "the stride does not suit images of %d bins",
            SC_WORD_BINS);
  } else if (sc_progress(context, "words", 0)) {
    assignment job = {&model->words, context->isa, images, stride, words};
    sc_parallel(context, count, IMAGE_GRAIN, assign, &job);
  }
  return sc_end(context);
}
