#include "compiler_server/unit/unit.hpp"

#include "runtime/support/files.hpp"
#include "runtime/support/paths.hpp"

namespace ara::server {

bool LibraryUse::add(const LibraryUse& other) {
  const std::size_t before = types.size() + bodies.size();
  types.insert(other.types.begin(), other.types.end());
  bodies.insert(other.bodies.begin(), other.bodies.end());
  bool grew = types.size() + bodies.size() > before;
  declarations.resize(other.declarations.size());
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    if (other.declarations[i] && !declarations[i]) declarations[i] = grew = true;
  }
  return grew;
}

Hash outside_stamp(const std::string& path) {
  if (is_inside(path, "/usr")) return file_stamp(path);
  const std::optional<std::string> text = read_file(path);
  return text ? hash_of(*text) : 0;
}

}  // namespace ara::server
