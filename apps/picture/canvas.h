// The few things that the pictures draw, on cairo. Coordinates are pixels from the top left.
#pragma once

#include <cairo.h>

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <string>

#include "picture/palette.h"

namespace spincue::picture {

class Canvas {
 public:
  using Place = Eigen::Vector2d;

  Canvas(int width, int height, Colour background);

  int width() const { return cairo_image_surface_get_width(surface_.get()); }
  int height() const { return cairo_image_surface_get_height(surface_.get()); }

  // Replaces each pixel, row by row, by `paint(index, its colour)`.
  void repaint(const std::function<Colour(std::size_t, Colour)>& paint);
  void paste(const Canvas& other, const Place& corner, double zoom = 1);
  void rectangle(const Place& corner, const Place& size, Colour colour);
  void circle(const Place& centre, double radius, Colour colour);
  void line(const Place& from, const Place& to, Colour colour);
  // A filled ellipse with these conjugate half-axes.
  void ellipse(const Place& centre, const Place& first, const Place& second, Colour colour);
  // Returns the width of the text. `start` is on its baseline.
  double text(const Place& start, const std::string& words, double size, Colour colour,
              bool is_bold = false);
  // Dark text on a coloured tab that stands on `foot`, moved to stay on the canvas.
  void tag(const Place& foot, const std::string& words, Colour colour);
  Eigen::Vector2i tagSize(const std::string& words);

  void save(const std::string& path) const;

 private:
  void setColour(Colour colour);
  double setFont(const std::string& words, double size, bool is_bold);

  std::shared_ptr<cairo_surface_t> surface_;
  std::shared_ptr<cairo_t> pen_;
};

}  // namespace spincue::picture
