// Lines, words and numbers, for every format that is text. A number is read whole or refused.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cloud.h"
#include "io/error.h"
#include "io/file.h"

namespace spincue::io {

using Words = std::vector<std::string_view>;

std::string lowerCase(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view withoutUtf8Mark(std::string_view text);
// By its byte order mark.
bool isUtf16(std::string_view text);
// The input itself, unless it is UTF-16, as spreadsheets save "Unicode text".
Input asUtf8(const Input& input);
// For a message: with ? for each byte that is not printable ASCII.
std::string printable(std::string_view text);
// The same, shortened and in quotes.
std::string quote(std::string_view text);
// Splits at runs of spaces and tabs.
void splitWords(std::string_view line, Words& words);

// Takes a decimal comma as a point, so the caller must know that commas separate nothing.
std::optional<double> parseNumber(std::string_view word);
std::optional<std::size_t> parseCount(std::string_view word);
// Whether a float keeps every digit of `word`, which reads as `value`.
bool fitsFloat(double value, std::string_view word);
// For a library that reads only decimal points.
std::string withDecimalPoints(std::string_view text);

// Walks lines that end in LF, CRLF or CR.
class Lines {
 public:
  // The limit makes quick work of a large file that is not text.
  explicit Lines(const Input& input, std::size_t longest_line = 1U << 24U);

  // Moves to the next line that is not blank; false at the end.
  bool next();
  std::string_view line() const { return line_; }
  // Valid until the next call.
  const Words& words();
  std::size_t lineNumber() const { return number_; }
  // What follows the current line.
  std::string_view rest() const { return rest_; }

  template <typename... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    io::fail("line ", number_, ": ", parts...);
  }
  // These read a word of the current line, or fail.
  double number(std::string_view word) const;
  std::size_t count(std::string_view word) const;
  // Writers fill a missing return's whole row with NaN. If `may_be_nan`, an integer takes it as 0.
  void store(std::string_view word, Type type, char* bytes, bool may_be_nan) const;

 private:
  const Input& input_;
  std::size_t longest_line_;
  std::string_view rest_;
  std::string_view line_;
  Words words_;
  std::size_t number_ = 0;
};

}  // namespace spincue::io
