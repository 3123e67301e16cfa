#include "picture/canvas.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/error.h"
#include "io/file.h"

namespace spincue::picture {
namespace {

constexpr int kTagFontSize = 15;
constexpr double kTurn = 2 * EIGEN_PI;

// cairo stops drawing at text that is not UTF-8, as a file's name may be.
std::string validText(const std::string& bytes) {
  using Json = nlohmann::json;
  return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

Canvas::Canvas(int width, int height, Colour background)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height),
               cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  if (cairo_status(pen_.get()) != CAIRO_STATUS_SUCCESS) throw std::bad_alloc();
  rectangle({0, 0}, {width, height}, background);
}

void Canvas::setColour(Colour colour) {
  cairo_set_source_rgb(pen_.get(), (colour >> 16U & 255U) / 255.0, (colour >> 8U & 255U) / 255.0,
                       (colour & 255U) / 255.0);
}

void Canvas::repaint(const std::function<Colour(std::size_t, Colour)>& paint) {
  cairo_surface_flush(surface_.get());
  auto* pixels = reinterpret_cast<Colour*>(cairo_image_surface_get_data(surface_.get()));
  const std::size_t count = static_cast<std::size_t>(width()) * height();
  for (std::size_t i = 0; i < count; ++i) pixels[i] = paint(i, pixels[i] & 0xffffffU);
  cairo_surface_mark_dirty(surface_.get());
}

void Canvas::paste(const Canvas& other, const Place& corner, double zoom) {
  cairo_save(pen_.get());
  cairo_translate(pen_.get(), corner.x(), corner.y());
  cairo_scale(pen_.get(), zoom, zoom);
  cairo_set_source_surface(pen_.get(), other.surface_.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen_.get()), CAIRO_FILTER_NEAREST);
  cairo_paint(pen_.get());
  cairo_restore(pen_.get());
}

void Canvas::rectangle(const Place& corner, const Place& size, Colour colour) {
  setColour(colour);
  cairo_rectangle(pen_.get(), corner.x(), corner.y(), size.x(), size.y());
  cairo_fill(pen_.get());
}

void Canvas::circle(const Place& centre, double radius, Colour colour) {
  setColour(colour);
  cairo_new_path(pen_.get());
  cairo_arc(pen_.get(), centre.x(), centre.y(), std::min<double>(radius, width()), 0, kTurn);
  cairo_set_line_width(pen_.get(), 1.6);
  cairo_stroke(pen_.get());
}

void Canvas::line(const Place& from, const Place& to, Colour colour) {
  setColour(colour);
  cairo_move_to(pen_.get(), from.x(), from.y());
  cairo_line_to(pen_.get(), to.x(), to.y());
  cairo_set_line_width(pen_.get(), 1.2);
  cairo_stroke(pen_.get());
}

void Canvas::ellipse(const Place& centre, const Place& first, const Place& second, Colour colour) {
  constexpr int kCorners = 10;
  if (!(centre.norm() + first.norm() + second.norm() < 10 * (width() + height()))) return;
  setColour(colour);
  cairo_new_path(pen_.get());
  for (int i = 0; i < kCorners; ++i) {
    const double angle = kTurn * i / kCorners;
    const Place corner = centre + std::cos(angle) * first + std::sin(angle) * second;
    cairo_line_to(pen_.get(), corner.x(), corner.y());
  }
  cairo_fill(pen_.get());
}

double Canvas::setFont(const std::string& words, double size, bool is_bold) {
  cairo_select_font_face(pen_.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen_.get(), size);
  cairo_text_extents_t extents{};
  cairo_text_extents(pen_.get(), validText(words).c_str(), &extents);
  return extents.x_advance;
}

double Canvas::text(const Place& start, const std::string& words, double size, Colour colour,
                    bool is_bold) {
  const double advance = setFont(words, size, is_bold);
  setColour(colour);
  cairo_move_to(pen_.get(), start.x(), start.y());
  cairo_text_path(pen_.get(), validText(words).c_str());
  cairo_fill(pen_.get());
  return advance;
}

Eigen::Vector2i Canvas::tagSize(const std::string& words) {
  return {static_cast<int>(setFont(words, kTagFontSize, true)) + 10, kTagFontSize + 7};
}

void Canvas::tag(const Place& foot, const std::string& words, Colour colour) {
  const Place size = tagSize(words).cast<double>();
  const Place wanted = foot - Place(size.x() / 2, size.y());
  const Place corner =
      wanted.cwiseMin(Place(width(), height()) - size).cwiseMax(0).array().round().matrix();
  rectangle(corner, size, colour);
  text(corner + Place(5, kTagFontSize + 1), words, kTagFontSize, kPanelColour, true);
}

void Canvas::save(const std::string& path) const {
  std::string png;
  const auto append = [](void* bytes, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
    return CAIRO_STATUS_SUCCESS;
  };
  cairo_status_t status = cairo_status(pen_.get());
  if (status == CAIRO_STATUS_SUCCESS) {
    status = cairo_surface_write_to_png_stream(surface_.get(), append, &png);
  }
  if (status != CAIRO_STATUS_SUCCESS) throw io::FileError(path, cairo_status_to_string(status));
  io::writeFile(path, png);
}

}  // namespace spincue::picture
