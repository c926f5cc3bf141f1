// Turns mangled C++ names into readable ones.
#pragma once

#include <string>

namespace ara {

/// The C++ spelling of a mangled symbol or type; the text itself if it is neither.
std::string demangle(const std::string& mangled);

}  // namespace ara
