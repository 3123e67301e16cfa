/* The .cue loader, on raw bytes and on a valid file that is patched and given a right checksum.
 * A model that loads is then put to use. */
#include <spincue/spincue.h>

#include "fuzz/input.h"
#include "support/model_file.h"

static spincue_context* context;
static uint8_t* valid_file;
static size_t valid_size;
static scan scene;

int LLVMFuzzerInitialize(int*, char***) {
  context = make_context((spincue_context_options){.threads = 1});
  mesh lump = make_lump();
  spincue_model* model = train_mesh(context, &lump);
  valid_file = save_model(context, model, &valid_size);
  const body truth = on_table(&lump, 0, 0, 10, 40);
  scene = scan_table(&truth, 1, 80, 0.2);
  spincue_model_destroy(model);
  free_mesh(&lump);
  return 0;
}

static void load_and_use(const uint8_t* bytes, size_t size) {
  spincue_model* model = nullptr;
  const spincue_status status = spincue_model_load(context, bytes, size, &model);
  if (!succeeded(context, status)) {
    require(!model && (status == SPINCUE_BAD_FILE || status == SPINCUE_NEWER_FILE));
    return;
  }
  const spincue_model_info info = spincue_model_describe(model);
  require(isfinite(info.diameter) && info.diameter > 0);
  require(info.symmetry_count <= SPINCUE_MAX_SYMMETRIES);
  require(spincue_model_words(model).kept_count <= SPINCUE_WORD_COUNT);
  const spincue_cloud cloud = view_of(&scene);
  check_cue(context, model, &cloud,
            &(spincue_cue_options){.classifier = SPINCUE_CLASSIFIER_PAPER, .threshold = 0.5F});
  check_find(context, model, &cloud, nullptr);
  spincue_model_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  load_and_use(data, size);

  input in = {data, size};
  const size_t length =
      take_uint8(&in) % 16 == 1 ? take_uint32(&in) % (2 * valid_size) : valid_size;
  if (length < sizeof(uint32_t)) return 0;
  uint8_t* file = allocate(length, 1);
  memcpy(file, valid_file, length < valid_size ? length : valid_size);
  while (in.size > 0) {
    /* Offsets of every magnitude, from either end, so that the short header is often hit. */
    const uint8_t form = take_uint8(&in);
    const size_t offset = (take_uint32(&in) >> (form % 32)) % length;
    const size_t at = form & 32 ? length - 1 - offset : offset, count = (size_t)1 << (form >> 6);
    take(&in, file + at, count < length - at ? count : length - at);
  }
  seal_model_file(file, length);
  load_and_use(file, length);
  free(file);
  return 0;
}
