#include "bench/plot.h"

#include <algorithm>
#include <array>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>
#include <sstream>

#include "io/error.h"

namespace spincue::bench {
namespace {

constexpr std::size_t kColumns = 3;
constexpr int kCellWidth = 300;
constexpr int kCellHeight = 235;
constexpr int kPlotWidth = 230;
constexpr int kPlotHeight = 150;
constexpr int kLine = 20;
// Okabe and Ito's palette, which the colour-blind can tell apart.
constexpr std::array kColours{"#d55e00", "#0072b2", "#009e73", "#cc79a7",
                              "#e69f00", "#56b4e9", "#000000", "#999999"};

// The time axis, in powers of ten.
struct Decades {
  int first = 1;
  int last = 3;
  double x(double milliseconds) const {
    return kPlotWidth * (std::log10(milliseconds) - first) / (last - first);
  }
};

double yOf(double percent) { return kPlotHeight * (1 - percent / 100); }

void text(std::ostream& svg, double x, double y, const char* anchor, const std::string& words) {
  svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>"
      << boost::property_tree::xml_parser::encode_char_entities(words) << "</text>\n";
}

void dot(std::ostream& svg, double x, double y, std::size_t method) {
  svg << "<circle cx='" << x << "' cy='" << y << "' r='5' fill='"
      << kColours[method % kColours.size()] << "'/>\n";
}

void drawPanel(std::ostream& svg, const Panel& panel, const Decades& decades) {
  text(svg, kPlotWidth / 2.0, -kLine, "middle",
       io::join(panel.title, ": ", panel.instances, " instances"));
  for (int percent = 0; percent <= 100; percent += 25) {
    svg << "<path stroke='#ddd' d='M0 " << yOf(percent) << "h" << kPlotWidth << "'/>\n";
    text(svg, -8, yOf(percent) + 4, "end", io::join(percent, '%'));
  }
  for (int decade = decades.first; decade <= decades.last; ++decade) {
    const double tick = std::pow(10, decade);
    svg << "<path stroke='#ddd' d='M" << decades.x(tick) << " 0v" << kPlotHeight << "'/>\n";
    text(svg, decades.x(tick), kPlotHeight + kLine, "middle",
         tick < 1000 ? io::join(tick, " ms") : io::join(tick / 1000, " s"));
  }
  for (std::size_t i = 0; i < panel.marks.size(); ++i) {
    const Mark& mark = panel.marks[i];
    const double x = decades.x(mark.milliseconds);
    dot(svg, x, yOf(mark.recall_percent), i);
    text(svg, x + 7, yOf(mark.recall_percent) - 3, "start", io::join(mark.false_reports));
  }
}

}  // namespace

std::string plotRecallAgainstTime(const std::vector<Panel>& panels) {
  if (panels.empty()) io::fail("no suite has an instance, so there is no recall to plot");
  Decades decades;
  for (const Panel& panel : panels) {
    for (const Mark& mark : panel.marks) {
      const double power = std::log10(mark.milliseconds);
      decades.first = std::min(decades.first, static_cast<int>(std::floor(power)));
      decades.last = std::max(decades.last, static_cast<int>(std::ceil(power)));
    }
  }
  const std::vector<Mark>& methods = panels[0].marks;
  const auto rows_for = [](std::size_t count) { return (count + kColumns - 1) / kColumns; };
  const std::size_t top = kLine * (rows_for(methods.size()) + 2);
  std::ostringstream svg;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' font-family='sans-serif' font-size='12' width='"
      << kColumns * kCellWidth << "' height='" << top + rows_for(panels.size()) * kCellHeight
      << "'>\n<rect width='100%' height='100%' fill='white'/>\n";
  text(svg, kLine, kLine, "start",
       "Recall against median time per scene. The number at a dot is its false reports.");
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const std::size_t x = kLine + 5 + i % kColumns * kCellWidth;
    const std::size_t y = kLine * (2 + i / kColumns);
    dot(svg, x, y, i);
    text(svg, x + 10, y + 4, "start", methods[i].method);
  }
  for (std::size_t i = 0; i < panels.size(); ++i) {
    svg << "<g transform='translate(" << 50 + i % kColumns * kCellWidth << ' '
        << top + 40 + i / kColumns * kCellHeight << ")'>\n";
    drawPanel(svg, panels[i], decades);
    svg << "</g>\n";
  }
  svg << "</svg>\n";
  return svg.str();
}

}  // namespace spincue::bench
