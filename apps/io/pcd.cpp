// PCD. Binary points are used where they lie in the file's bytes. PCL's reader would copy them,
// allocate whatever the header claims, round VIEWPOINT to float and misread bad text silently.
#include <lzf.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/formats.h"
#include "io/text.h"

namespace spincue::io {
namespace {

constexpr std::size_t kMostNumbersInField = 1U << 20U;
constexpr std::size_t kBestLzfRatio = 88;  // three bytes repeat at most 264

using Header = std::map<std::string_view, Words>;

Header readHeader(Lines& lines) {
  const Words keys{"VERSION", "FIELDS", "COLUMNS",   "SIZE",   "TYPE", "COUNT",
                   "WIDTH",   "HEIGHT", "VIEWPOINT", "POINTS", "DATA"};
  Header header;
  while (!header.contains("DATA")) {
    if (!lines.next()) fail("truncated: the PCD header has no DATA line");
    const Words& words = lines.words();
    if (words[0][0] == '#') continue;
    if (!std::ranges::contains(keys, words[0]) || words.size() < 2) {
      lines.fail(quote(lines.line()), " does not belong in a PCD header");
    }
    header[words[0] == "COLUMNS" ? "FIELDS" : words[0]].assign(words.begin() + 1, words.end());
  }
  return header;
}

std::size_t countOf(std::string_view key, std::string_view word) {
  const auto count = parseCount(word);
  if (!count) fail(key, " is ", quote(word), ", which is not a count");
  return *count;
}

std::vector<Field> fieldsOf(Header header) {
  const Words& names = header["FIELDS"];
  if (names.empty()) fail("the PCD header has no FIELDS line");
  for (const auto& [key, absent] : {std::pair{"SIZE", "4"}, {"TYPE", "F"}, {"COUNT", "1"}}) {
    const Words& words = header.try_emplace(key, names.size(), absent).first->second;
    if (words.size() != names.size()) {
      fail(key, " has ", words.size(), " entries for ", names.size(), " FIELDS");
    }
  }
  std::vector<Field> fields;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const char kind = header["TYPE"][i][0];  // B is PCL's boolean
    const Type type{kind == 'B' ? 'U' : kind, countOf("SIZE", header["SIZE"][i])};
    const bool is_integer = type.kind == 'I' || type.kind == 'U';
    const bool is_wide = type.size == 4 || type.size == 8;
    const std::size_t count = countOf("COUNT", header["COUNT"][i]);
    if (!(is_wide ? is_integer || type.kind == 'F'
                  : is_integer && (type.size == 1 || type.size == 2)) ||
        count > kMostNumbersInField) {
      fail("field ", quote(names[i]), " has an impossible TYPE, SIZE or COUNT");
    }
    if (count > 0) fields.push_back({std::string(names[i]), type, count});
  }
  if (fields.empty()) fail("every field has a COUNT of 0");
  return fields;
}

void readShape(const Header& header, Cloud& cloud) {
  const auto count_or = [&](std::string_view key, std::size_t absent) {
    const auto found = header.find(key);
    const std::size_t count = found == header.end() ? absent : countOf(key, found->second[0]);
    checkClaim(count, "points", 0, 0);
    return count;
  };
  if (header.count("POINTS") + header.count("WIDTH") == 0) fail("the PCD header has no POINTS");
  const std::size_t height = count_or("HEIGHT", 1);
  const std::size_t width = count_or("WIDTH", count_or("POINTS", 0));
  cloud.count = count_or("POINTS", width * height);
  if (width * height != cloud.count) {
    fail("WIDTH ", width, " times HEIGHT ", height, " is not POINTS ", cloud.count);
  }
  cloud.width = height > 1 ? width : 0;
}

void readViewpoint(const Words& words, Cloud& cloud) {
  if (words.size() != 7) fail("VIEWPOINT has ", words.size(), " numbers, not 7");
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto number = parseNumber(words[i]);
    if (!number || !std::isfinite(*number)) fail("VIEWPOINT holds ", quote(words[i]));
    (i < 3 ? cloud.viewpoint[i] : cloud.orientation[i - 3]) = *number;
  }
}

void readAscii(Lines& lines, Cloud& cloud) {
  std::size_t numbers = 0;
  for (const Field& field : cloud.fields) numbers += field.count;
  checkClaim(cloud.count, "points", 2 * numbers - 1, lines.rest().size());
  char* next = cloud.allocate(cloud.count * recordSize(cloud.fields));
  layOutRecords(cloud.fields, next);
  for (std::size_t i = 0; i < cloud.count; ++i) {
    if (!lines.next()) fail("truncated: it ends after ", i, " of ", cloud.count, " points");
    const Words& words = lines.words();
    if (words.size() != numbers) lines.fail(words.size(), " values, not the header's ", numbers);
    auto word = words.begin();
    for (const Field& field : cloud.fields) {
      for (std::size_t k = 0; k < field.count; ++k, next += field.type.size) {
        lines.store(*word++, field.type, next, isAttribute(field.name));
      }
    }
  }
  if (lines.next()) lines.fail("more points than the header's ", cloud.count);
}

// The body is two sizes and an LZF stream, which holds one whole field after another.
void readCompressed(std::string_view body, Cloud& cloud) {
  std::array<std::uint32_t, 2> sizes{};
  if (body.size() < sizeof sizes) fail("truncated: the compressed points are missing");
  std::memcpy(sizes.data(), body.data(), sizeof sizes);
  body.remove_prefix(sizeof sizes);
  const auto [packed, unpacked] = sizes;
  if (packed > body.size()) fail("truncated: ", body.size(), " of ", packed, " compressed bytes");
  cloud.removeField("_");
  const std::size_t record = recordSize(cloud.fields);
  if (packed == 0 || unpacked % cloud.count != 0 || unpacked / cloud.count != record ||
      unpacked > kBestLzfRatio * packed) {
    fail("damaged: the compressed data's size does not match the header");
  }
  char* next = cloud.allocate(unpacked);
  if (lzf_decompress(body.data(), packed, next, unpacked) != unpacked) {
    fail("damaged: the compressed data does not unpack");
  }
  for (Field& field : cloud.fields) {
    field.data = next;
    field.stride = field.bytes();
    next += cloud.count * field.stride;
  }
}

}  // namespace

Cloud readPcd(const Input& input) {
  Lines lines(input);
  const Header header = readHeader(lines);
  Cloud cloud;
  cloud.fields = fieldsOf(header);
  readShape(header, cloud);
  if (header.contains("VIEWPOINT")) readViewpoint(header.at("VIEWPOINT"), cloud);

  const std::string_view encoding = header.at("DATA")[0];
  if (encoding == "ascii") {
    readAscii(lines, cloud);
  } else if (encoding != "binary" && encoding != "binary_compressed") {
    lines.fail("DATA is ", quote(encoding), ", not ascii, binary or binary_compressed");
  } else if (cloud.count == 0) {
    if (encoding == "binary") checkNothingFollows(lines.rest());
    layOutRecords(cloud.fields, cloud.allocate(recordSize(cloud.fields)));
  } else if (encoding == "binary") {
    checkClaim(cloud.count, "points", recordSize(cloud.fields), lines.rest().size());
    layOutRecords(cloud.fields, lines.rest().data());
    checkNothingFollows(lines.rest().substr(cloud.count * recordSize(cloud.fields)));
    cloud.storage.push_back(input.owner);
  } else {
    readCompressed(lines.rest(), cloud);
  }
  cloud.removeField("_");  // PCL's padding
  cloud.prepare();
  return cloud;
}

}  // namespace spincue::io
