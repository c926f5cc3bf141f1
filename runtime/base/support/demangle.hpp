// Reads mangled C++ names.
#pragma once

#include <string>
#include <string_view>

namespace ara {

/// The C++ spelling of a mangled symbol or type; the text itself if it is neither.
std::string demangle(const std::string& mangled);

/// Whether the symbol is the standard library's, or has one of libstdc++'s own types in its name.
bool is_standard_symbol(std::string_view mangled);

}  // namespace ara
