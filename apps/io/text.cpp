#include "io/text.h"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

namespace spincue::io {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::size_t kLinesPerReport = 1U << 16U;

bool isBlank(char c) { return c == ' ' || c == '\t'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }

template <typename Number>
std::optional<Number> parseWhole(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  Number number{};
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view withoutUtf8Mark(std::string_view text) {
  return text.substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
}

bool isUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

Input asUtf8(const Input& input) {
  if (!isUtf16(input.bytes)) return input;
  const auto text = std::make_shared<std::string>(input.bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(input.bytes.data());  // NOLINT: iconv only reads it
  char* into = text->data();
  std::size_t from_left = input.bytes.size();
  std::size_t into_left = text->size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &from_left, &into, &into_left);
  iconv_close(converter);
  if (from_left > 0) fail("is not valid UTF-16 text");
  text->resize(text->size() - into_left);
  return {*text, text, input.progress};
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return '"' + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

void splitWords(std::string_view line, Words& words) {
  words.clear();
  for (std::size_t end = 0; end < line.size(); ++end) {
    const std::size_t start = end;
    while (end < line.size() && !isBlank(line[end])) ++end;
    if (end > start) words.emplace_back(line.data() + start, end - start);
  }
}

std::optional<double> parseNumber(std::string_view word) {
  if (const auto number = parseWhole<double>(word)) return number;
  // Microsoft's C library wrote NaN as 1.#QNAN or -1.#IND, and infinity as 1.#INF.
  for (const std::string_view start : {"1.#", "-1.#", "1,#", "-1,#"}) {
    if (word.starts_with(start)) return std::numeric_limits<double>::quiet_NaN();
  }
  if (!word.contains(',')) return std::nullopt;
  return parseWhole<double>(withDecimalPoints(word));
}

std::optional<std::size_t> parseCount(std::string_view word) {
  return parseWhole<std::size_t>(word);
}

bool fitsFloat(double value, std::string_view word) {
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) return !std::isfinite(value);
  double error = std::abs(static_cast<double>(static_cast<float>(value)) - value);
  if (error == 0) return true;
  // Measures the error in units of the last digit.
  bool is_decimal = false;
  for (const char c : word) {
    if (c == 'e' || c == 'E')
      return error < 0.5 * std::pow(10, std::floor(std::log10(std::abs(value))));
    if (is_decimal) error *= 10;
    is_decimal = is_decimal || c == '.' || c == ',';
  }
  return error < 0.5;
}

std::string withDecimalPoints(std::string_view text) {
  std::string copy(text);
  for (std::size_t i = 0; i + 1 < copy.size(); ++i) {
    if (copy[i] == ',' && isDigit(copy[i + 1])) copy[i] = '.';
  }
  return copy;
}

Lines::Lines(const Input& input, std::size_t longest_line)
    : input_(input), longest_line_(longest_line), rest_(withoutUtf8Mark(input.bytes)) {}

bool Lines::next() {
  while (!rest_.empty()) {
    std::size_t end = 0;
    const std::size_t reach = std::min(rest_.size(), longest_line_ + 1);
    while (end < reach && rest_[end] != '\n' && rest_[end] != '\r') ++end;
    if (end > longest_line_)
      io::fail("line ", number_ + 1, " is longer than ", longest_line_, " bytes");
    line_ = rest_.substr(0, end);
    if (rest_.substr(end, 2) == "\r\n") ++end;
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    if (++number_ % kLinesPerReport == 0 && input_.progress) {
      input_.progress(1 - static_cast<double>(rest_.size()) / double(input_.bytes.size()));
    }
    if (!trim(line_).empty()) return true;
  }
  return false;
}

const Words& Lines::words() {
  splitWords(line_, words_);
  return words_;
}

double Lines::number(std::string_view word) const {
  const auto number = parseNumber(word);
  if (!number) fail(quote(word), " is not a number");
  return *number;
}

std::size_t Lines::count(std::string_view word) const {
  const auto count = parseCount(word);
  if (!count) fail(quote(word), " is not a count");
  return *count;
}

void Lines::store(std::string_view word, Type type, char* bytes, bool may_be_nan) const {
  withType(type, [&](auto stored) {
    using Number = decltype(stored);
    if (const auto exact = parseWhole<Number>(word)) {
      stored = *exact;
    } else {
      // A decimal comma, or a whole number written as 255.0.
      double value = number(word);
      if (std::is_integral_v<Number> && may_be_nan && std::isnan(value)) value = 0;
      if (std::is_integral_v<Number> &&
          !(value == std::floor(value) && value >= double(std::numeric_limits<Number>::lowest()) &&
            value < double(std::numeric_limits<Number>::max()) + 1)) {
        fail(quote(word), " does not fit its field's type");
      }
      stored = static_cast<Number>(value);
    }
    std::memcpy(bytes, &stored, sizeof stored);
  });
}

}  // namespace spincue::io
