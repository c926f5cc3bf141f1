// Symbols' names, for messages.
#pragma once

#include <string>

namespace ara::server {

/// A symbol's name as the user wrote it.
std::string readable(const std::string& linker_name);

/// The same, but a name too long for a line has `<...>` for each list of template arguments.
std::string abridged(const std::string& linker_name);

}  // namespace ara::server
