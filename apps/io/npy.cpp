// NumPy's .npy: a Python dictionary that gives an array's type, order and shape, then its bytes.
#include <algorithm>

#include "io/cell.h"
#include "io/formats.h"
#include "io/image.h"

namespace spincue::io {
namespace {

constexpr std::size_t kVersionAt = 6;
constexpr std::size_t kLengthAt = 8;

// What stands after `key` in the dictionary, up to `end`.
std::string_view valueOf(std::string_view dictionary, std::string_view key, char end) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) fail("damaged: its header has no ", key);
  const std::string_view rest = trim(dictionary.substr(colon + 1));
  return rest.substr(0, rest.find(end, 1));
}

Type typeOf(std::string_view descr) {
  const auto size = descr.size() == 4 ? parseCount(descr.substr(3)).value_or(0) : 0;
  const std::size_t kind = size > 0 ? std::string_view("fiu").find(descr[2]) : 3;
  if (kind > 2 || (size != 1 && size != 2 && size != 4 && size != 8)) {
    fail("holds records or objects, not plain numbers: save an array of floats");
  }
  return {"FIU"[kind], size};
}

std::vector<std::size_t> shapeOf(std::string_view tuple) {
  if (!tuple.starts_with("(")) fail("damaged: its shape is ", quote(tuple));
  Words words;
  splitCells(tuple.substr(1), ',', words);
  std::vector<std::size_t> shape;
  for (const std::string_view word : words) {
    const auto length = parseCount(word.substr(0, word.find('L')));  // Python 2 wrote 480L
    if (!length) fail("damaged: its shape is ", quote(tuple));
    shape.push_back(*length);
  }
  if (shape.size() != 2 && shape.size() != 3) {
    fail("has the shape ", printable(tuple), "), not (H, W), (H, W, 3) or (N, 3)");
  }
  return shape;
}

}  // namespace

Cloud readNpy(const Input& input, const ReadOptions& options) {
  std::string_view body = input.bytes;
  if (body.size() < kLengthAt + 4) fail("truncated: shorter than a .npy header");
  const Type length_type{'U', body[kVersionAt] == 1 ? 2U : 4U};
  const auto length = static_cast<std::size_t>(loadNumber(&body[kLengthAt], length_type));
  body.remove_prefix(kLengthAt + length_type.size);
  if (length > body.size()) fail("truncated: it ends within its header");
  const std::string_view dictionary = body.substr(0, length);
  body.remove_prefix(length);

  const std::string_view descr = valueOf(dictionary, "'descr'", '\'');
  const Type type = typeOf(descr);
  std::vector<std::size_t> shape = shapeOf(valueOf(dictionary, "'shape'", ')'));
  const bool is_fortran = valueOf(dictionary, "'fortran_order'", ',') == "True";
  const bool is_list = shape.size() == 2 && shape[1] == 3;
  shape.insert(is_list ? shape.begin() + 1 : shape.end(), 3 - shape.size(), 1);
  std::array<std::size_t, 3> strides{};
  std::size_t bytes = type.size;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t axis = is_fortran ? i : 2 - i;
    strides[axis] = bytes;
    checkClaim(shape[axis], "rows, columns or channels", bytes, body.size());
    bytes *= shape[axis];
  }
  checkNothingFollows(body.substr(bytes));
  // Learning frameworks put the channels first.
  if ((shape[0] == 1 || shape[0] == 3) && shape[2] > 4) {
    std::rotate(shape.begin(), shape.begin() + 1, shape.end());
    std::rotate(strides.begin(), strides.begin() + 1, strides.end());
  }

  Image image{shape[0], shape[1], shape[2], type, body.data(), strides};
  checkImage(image, options);
  std::string swapped;
  if (descr[1] == '>') {
    swapped = body.substr(0, bytes);
    for (std::size_t i = 0; i < bytes; i += type.size) {
      std::reverse(&swapped[i], &swapped[i] + type.size);
    }
    image.data = swapped.data();
  }
  return cloudOfImage(image, options);
}

}  // namespace spincue::io
