// Parses and validates a scene file. Needs no module code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/support/diagnostic.hpp"
#include "runtime/data/value/value.hpp"
#include "runtime/engine/assets/files.hpp"

namespace ara {

/// A component or resource, with only the fields that the file gives.
struct NamedValue {
  LayoutPtr layout;
  Value value;
};

struct SceneEntity {
  std::uint64_t id = 0;  // Local to the scene file, like the entity ids inside its values.
  std::vector<NamedValue> components;
};

struct Scene {
  std::vector<NamedValue> resources;
  std::vector<SceneEntity> entities;
};

const NamedValue* find_part(const std::vector<NamedValue>& parts, const std::string& type_name);

struct SceneReading {
  std::string text;
  Scene scene;  // What could be read, even if there are errors.
  std::vector<Diagnostic> diagnostics;

  bool valid() const { return !has_errors(diagnostics); }
};

/// Reads the scene at `path`. Also checks that its entity references point into the scene, and that its
/// assets exist in `files`.
SceneReading read_scene(const Layouts& layouts, const FileSource& files, const std::string& path);
/// Parses scene text that was valid under earlier layouts, skipping whatever does not fit `layouts`.
Scene reread_scene(const Layouts& layouts, std::string_view text);

}  // namespace ara
