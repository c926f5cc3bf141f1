// Patches written by hand, with objects straight from clang.
#pragma once

#include "runtime/base/support/files.hpp"
#include "runtime/protocol/patch.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

namespace ara::host {

inline std::shared_ptr<CodeObject> compile(const std::string& text) {
  const test::Scratch scratch;
  const std::string object = scratch.path() / "code.o";
  const test::Finished clang =
      test::run({ARA_CLANG, "-xc++", "-", "-c", "-o", object, "-g", "-fPIC"}, "extern \"C\" {" + text + "}");
  INFO(clang.err);
  REQUIRE(clang.status == 0);
  return std::make_shared<CodeObject>(CodeObject{hash_of(text), read_file(object).value()});
}

inline Patch patch_of(const std::string& text, std::vector<Definition> definitions) {
  Patch patch{.objects = {compile(text)}, .definitions = std::move(definitions)};
  for (Definition& definition : patch.definitions) definition.object = patch.objects[0]->id;
  return patch;
}

}  // namespace ara::host
