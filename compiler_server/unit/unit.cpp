#include "compiler_server/unit/unit.hpp"

#include "runtime/support/files.hpp"
#include "runtime/support/paths.hpp"

namespace ara::server {

Hash outside_stamp(const std::string& path) {
  if (is_inside(path, "/usr")) return file_stamp(path);
  const std::optional<std::string> text = read_file(path);
  return text ? hash_of(*text) : 0;
}

}  // namespace ara::server
