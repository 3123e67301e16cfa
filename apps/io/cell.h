// The cells of a row of text, as spreadsheets write them.
#pragma once

#include <string>

#include "io/text.h"

namespace spincue::io {

// ' ' stands for any run of spaces and tabs. Cells lose their quotes and padding, and empty cells
// at the end are dropped.
void splitCells(std::string_view line, char separator, Words& cells);

// Empty, or a spelling of "not available".
bool meansMissing(std::string_view cell);

// With a plain minus sign, and without thousands separators that can be nothing else.
std::string plainNumber(std::string_view cell);

}  // namespace spincue::io
