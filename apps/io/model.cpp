#include "io/model.h"

#include "io/text.h"

namespace spincue::io {
namespace {

Model own(spincue_model* model) { return {model, spincue_model_destroy}; }

}  // namespace

Model trainModel(spincue_context* context, const Cloud& cloud) {
  const spincue_cloud vertices = cloud.view();
  spincue_model* model = nullptr;
  check(spincue_model_train(context, &vertices, cloud.triangles.data(), cloud.triangles.size() / 3,
                            &model),
        context);
  return own(model);
}

Model readModel(spincue_context* context, const std::string& path, double scale,
                const ReadOptions& options, const std::function<void(const Cloud&)>& inspect) {
  return blaming(path, [&] {
    Model model;
    spincue_model* made = nullptr;
    if (extensionOf(path) == ".cue") {
      const Input input = readFile(path, {}, [](std::string_view start) {
        if (!start.starts_with("SPINCUE")) fail("is not a .cue file");
      });
      check(spincue_model_load(context, input.bytes.data(), input.bytes.size(), &made), context);
      model = own(made);
    } else {
      const Cloud cloud = readCloud(path, options);
      if (inspect) inspect(cloud);
      model = trainModel(context, cloud);
    }
    if (scale == 1) return model;
    check(spincue_model_scale(context, model.get(), scale, &made), context);
    return own(made);
  });
}

void writeModel(spincue_context* context, const spincue_model& model, const std::string& path) {
  std::string bytes(spincue_model_saved_size(&model), '\0');
  blaming(path,
          [&] { check(spincue_model_save(context, &model, bytes.data(), bytes.size()), context); });
  writeFile(path, bytes);
}

}  // namespace spincue::io
