// What the first lines of an XYZ, CSV or PTS file say about the rest.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "io/cell.h"
#include "io/read.h"

namespace spincue::io {

struct TableLayout {
  char separator = ' ';                      // ' ' stands for any run of spaces and tabs
  std::vector<std::string> names;            // of the columns; empty where the file gives none
  std::array<std::size_t, 3> axes{0, 1, 2};  // the columns of x, y and z
  bool has_named_axes = false;
  std::string_view header_line;
  std::optional<std::size_t> promised_rows;  // from a count line
};

bool isComment(std::string_view line);

// Reads titles and the header, and stops on the first row of points. False if there is none.
bool readTableLayout(Lines& lines, const Columns& chosen, TableLayout& layout);

}  // namespace spincue::io
