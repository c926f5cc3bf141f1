// The environment variables that choose another or a longer run.
#pragma once

#include <cstdlib>
#include <string>

namespace ara::differential {

inline std::string text_setting(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : "";
}

inline int setting(const char* variable, int fallback) {
  const std::string text = text_setting(variable);
  return text.empty() ? fallback : std::stoi(text);
}

}  // namespace ara::differential
