// Catch2, with the rig and what it takes to print JSON.
#pragma once

#include "tests/runtime/engine/rig.hpp"
#include "tests/support/catch.hpp"

template <>
struct Catch::StringMaker<nlohmann::json> {
  static std::string convert(const nlohmann::json& json) { return json.dump(); }
};

namespace ara::test {

using Names = std::vector<std::string>;

inline bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace ara::test
