// The JSON line of `spincue find`, which the examples and the benchmark write too.
#pragma once

#include <spincue/spincue.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace spincue::io {

using Json = nlohmann::ordered_json;

// A row-major 4 x 4 as four rows.
Json rowsOf(const double* pose);

Json resultJson(const std::string& scene, double milliseconds,
                const std::vector<spincue_instance>& instances,
                const std::vector<std::string>& model_names);

// With its line end. A file's name need not be UTF-8, but JSON must: such bytes are replaced.
std::string lineOf(const Json& json);

}  // namespace spincue::io
