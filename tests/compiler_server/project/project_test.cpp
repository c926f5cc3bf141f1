// Manifests, the project model and an agent's access to files. No compiler runs.
#include "compiler_server/project/model/project.hpp"

#include <algorithm>
#include <filesystem>

#include "compiler_server/pipeline/cache/leading_includes.hpp"
#include "compiler_server/project/agent_edits/agent_files.hpp"
#include "compiler_server/project/manifest/asset_rules.hpp"
#include "compiler_server/project/manifest/glob.hpp"
#include "runtime/base/support/diagnostic_text.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"

namespace ara::server {
namespace {

using Words = std::vector<std::string>;
using test::contains;

std::string module_named(const std::string& name, const std::string& more = "") {
  return "[module]\nname = \"" + name + "\"\n" + more;
}

struct Loaded {
  explicit Loaded(std::map<std::string, std::string> files) {
    files.emplace("ara.project.toml", "");
    for (const auto& [path, text] : files) {
      write_file_atomically(at(path), text);
      workspace.admit({at(path)});
    }
    project = load_project(workspace, toolchain, libraries);
  }

  std::string at(const std::string& path) const { return resolve(root, path); }

  std::string findings() const {
    std::string text;
    for (const Diagnostic& diagnostic : project.diagnostics) text += line_of(diagnostic) + "\n";
    return text;
  }

  test::Scratch scratch;
  std::string root = real_path(scratch.path());
  Toolchain toolchain = installed_toolchain({"-DENGINE=1"});
  Workspace workspace{root};
  NativeLibraries libraries{root, toolchain.compiler};
  Project project;
};

std::string module_findings(const std::string& text) {
  return Loaded({{"game/ara.module.toml", text}}).findings();
}

std::string project_findings(const std::string& text) {
  return Loaded({{"ara.project.toml", text}}).findings();
}

TEST_CASE("a manifest reads the same with a byte order mark, Windows line ends and accents") {
  std::vector<Diagnostic> diagnostics;
  const ProjectManifest manifest = parse_project_manifest(
      "\xEF\xBB\xBF# größe\r\n[project]\r\nname = 'Aréna'\r\ntick_rate = 1_20.5\r\n", "p.toml", diagnostics);
  CHECK(diagnostics.empty());
  CHECK(manifest.name == "Aréna");
  CHECK(manifest.tick_rate == 120.5);
}

TEST_CASE("a manifest's mistakes are named, each at its place") {
  CHECK(contains(module_findings(module_named("game", "hot = yes")), "game/ara.module.toml:3:7: error"));
  CHECK(
      contains(module_findings(module_named("game", "hot = 1")), ":3:7: error: 'hot' must be true or false"));
  CHECK(contains(module_findings(module_named("game", "depends = 'core'")), "'depends' must be a list"));
  CHECK(contains(module_findings(""), "[module] needs a 'name'"));
  CHECK(contains(module_findings(module_named("game", "dependz = []")),
                 ":3:1: warning: unknown [module] key 'dependz'; the nearest are: depends"));
  CHECK(contains(module_findings(module_named("game", "[Build]")),
                 "unknown section 'Build'; the nearest are: build"));
  CHECK(contains(project_findings("[project]\ntick_rate = 0"), "'tick_rate' must be a number from"));
  CHECK(contains(project_findings("[project]\ntick_rate = nan"), "'tick_rate' must be a number from"));
  CHECK(contains(project_findings("[asset_rule]\nmatch = '*'"), "written [[asset_rule]]"));
  CHECK(contains(project_findings(std::string(manifest_size_limit + 1, '#')), "at most 1 MB"));
}

TEST_CASE("modules come after what they depend on, and own the sources nearest to them") {
  const Loaded loaded({{"a/ara.module.toml", module_named("a", "depends = ['z']")},
                       {"a/deep/one.cc", ""},
                       {"a/notes.txt", ""},
                       {"a/z/ara.module.toml", module_named("z")},
                       {"a/z/two.cxx", ""},
                       {"loose.cpp", ""}});
  REQUIRE(loaded.findings().empty());
  REQUIRE(loaded.project.modules.size() == 2);
  CHECK(loaded.project.modules[0].sources == Words{loaded.at("a/z/two.cxx")});
  CHECK(loaded.project.modules[1].sources == Words{loaded.at("a/deep/one.cc")});
}

TEST_CASE("cycles, unknown modules and two of one name are refused") {
  const auto with_b = [](const std::string& manifest) {
    return Loaded(
               {{"a/ara.module.toml", module_named("a", "depends = ['b']")}, {"b/ara.module.toml", manifest}})
        .findings();
  };
  CHECK(contains(with_b(module_named("b", "depends = ['a']")), "b/ara.module.toml:3:12: error"));
  CHECK(contains(with_b(module_named("b", "depends = ['a']")), "a -> b -> a"));
  CHECK(contains(with_b(module_named("bee")), "unknown module 'b'; the nearest is: bee"));
  CHECK(contains(with_b(module_named("a")), "already a module named 'a'"));
}

TEST_CASE("build settings pass to dependents, whose own win") {
  const Loaded loaded(
      {{"core/ara.module.toml",
        module_named("core", "[build]\ndefines = ['N=1']\nflags = ['-I', '../vendor']")},
       {"game/ara.module.toml", module_named("game", "depends = ['core']\n[build]\ndefines = ['N=2']")}});
  const Words& arguments = loaded.project.modules.at(1).arguments;
  CHECK(Words(arguments.end() - 6, arguments.end()) ==
        Words{"-I" + loaded.at("game"), "-I" + loaded.at("core"), "-I" + loaded.at("vendor"), "-DENGINE=1",
              "-DN=1", "-DN=2"});
}

TEST_CASE("libraries are found by name or package, and missing ones are named") {
  const Loaded loaded({{"game/ara.module.toml",
                        module_named("game", "[build]\nlibraries = ['m', 'z']\npackages = ['zlib']")}});
  REQUIRE(loaded.findings().empty());
  REQUIRE(loaded.project.modules[0].libraries.size() == 1);
  CHECK(file_name(loaded.project.modules[0].libraries[0].loadable) == "libz.so");
  CHECK(contains(module_findings(module_named("game", "[build]\nlibraries = ['nosuch']")),
                 ":4:14: error: cannot use the library 'nosuch'"));
  CHECK(contains(module_findings(module_named("game", "[build]\npackages = ['nosuch']")),
                 "cannot use the package 'nosuch'"));
}

TEST_CASE("an asset rule matches by folder, and fills in its placeholders once") {
  AssetRule rule{
      .match = "assets/*.csv", .output = "{dir}/{stem}.table", .command = {"bake", "{input}", "-o={output}"}};
  CHECK(matches_glob(rule.match, "assets/my waves.csv"));
  CHECK_FALSE(matches_glob(rule.match, "assets/old/waves.csv"));
  CHECK(output_name(rule, "assets/a.b.csv") == "assets/a.b.table");
  CHECK(command_for(rule, "{output}.csv", "/x") == Words{"bake", "{output}.csv", "-o=/x"});
  rule.match = "./assets/**/*.csv";
  CHECK(matches_glob(rule.match, "assets/waves.csv"));
  CHECK(matches_glob(rule.match, "assets/a/b/waves.csv"));
  CHECK(contains(
      project_findings("[[asset_rule]]\nmatch = '*'\noutput = '../{stem}'\ncommand = ['cp', '{output}']"),
      "'output' must be a relative path"));
}

TEST_CASE("only the library headers that nothing can affect are precompiled") {
  const auto leading = [](const std::string& source, const std::string& header) {
    Loaded loaded({{"game/a.cpp", source}, {"game/a.hpp", header}});
    return leading_includes(loaded.workspace, loaded.at("game/a.cpp"), {"-I" + loaded.at("game")});
  };
  const std::string source =
      "\xEF\xBB\xBF// a\r\n#include <map> /* b\n */\n#include <a.hpp>\n# include<set>\nint x;\n#include "
      "<list>";
  CHECK(leading(source, "#pragma once\n#include <map>\n#include <array>\n") == Words{"map", "array", "set"});
  CHECK(leading(source, "#ifndef A_HPP\n#define A_HPP\n#include <array>\n#endif // A\n") ==
        Words{"map", "array", "set"});
  CHECK(leading(source, "#include <array>\nstruct A;\n") == Words{"map", "array"});
  CHECK(leading(source, "#ifndef NDEBUG\n#define NDEBUG\n#include <cassert>\n#endif\n") == Words{"map"});
  CHECK(leading("#define X\n#include <map>\n", "").empty());
}

TEST_CASE("an agent reaches modules, assets and the scene, and nothing else") {
  const Loaded loaded({{"ara.project.toml", "[project]\nscene = 'main.json'"},
                       {"game/ara.module.toml", module_named("game")},
                       {"game/a.cpp", "inside"},
                       {"game/.git/config", "secret"},
                       {".ara/a", "secret"},
                       {"loose.cpp", "secret"}});
  const test::Scratch outside;
  write_file_atomically(outside.path() / "a.cpp", "secret");
  const std::string way_out = (outside.path() / "a.cpp").lexically_relative(loaded.at(".")).string();
  std::filesystem::create_directory_symlink(outside.path(), loaded.at("game/link"));
  std::filesystem::create_symlink(outside.path() / "new", loaded.at("game/dangling"));
  for (const std::string path : {"game/new/a.cpp", "assets/a.txt", "main.json", "./game/../main.json"}) {
    CHECK_NOTHROW(plan_writes(loaded.project, {{.path = path}}));
  }
  CHECK(read_for_agent(loaded.project, "game/a.cpp") == "inside");

  // The files exist, and the reason is checked, so that only the guard can make these pass.
  const std::string forbidden = "is not allowed";
  const std::string linked = "by a symbolic link";
  for (const auto& [path, reason] : std::map<std::string, std::string>{{"", forbidden},
                                                                       {"game/new/..", forbidden},
                                                                       {way_out, forbidden},
                                                                       {"game/../" + way_out, forbidden},
                                                                       {loaded.at("game/a.cpp"), forbidden},
                                                                       {"game/link/a.cpp", linked},
                                                                       {"game/dangling", linked},
                                                                       {"game/.git/config", forbidden},
                                                                       {".ara/a", forbidden},
                                                                       {"loose.cpp", forbidden}}) {
    INFO(path);
    CHECK_THROWS_WITH(plan_writes(loaded.project, {{.path = path}}),
                      Catch::Matchers::ContainsSubstring(reason));
    CHECK_THROWS_WITH(read_for_agent(loaded.project, path), Catch::Matchers::ContainsSubstring(reason));
  }
}

TEST_CASE("a replacement must stand once, and keeps Windows line ends") {
  const Loaded loaded(
      {{"game/ara.module.toml", module_named("game")}, {"game/a.cpp", "one\r\ntwo\r\naaa\r\n"}});
  const auto replace = [&](const std::string& old, const std::string& text) {
    return plan_writes(loaded.project, {{"game/a.cpp", FileEdit::Kind::replace, text, old}}).at(0).after;
  };
  CHECK(replace("one\ntwo", "1\n2") == "1\r\n2\r\naaa\r\n");
  CHECK(replace("one", "1\n1") == "1\r\n1\r\ntwo\r\naaa\r\n");
  CHECK(replace("\ntwo", "\n2") == "one\r\n2\r\naaa\r\n");
  CHECK_THROWS(replace("aa", "b"));
  CHECK_THROWS(replace("three", "3"));
}

TEST_CASE("a write that fails part of the way puts back what it had written") {
  const Loaded loaded({{"game/ara.module.toml", module_named("game")}, {"game/a.cpp", "old"}});
  const auto writes = plan_writes(loaded.project, {{.path = "game/a.cpp", .text = "new"},
                                                   {.path = "game/b.cpp", .text = "new"},
                                                   {.path = "game/a.cpp/c.cpp", .text = "new"}});
  CHECK_THROWS(perform_writes(writes));
  CHECK(read_file(loaded.at("game/a.cpp")) == "old");
  CHECK_FALSE(read_file(loaded.at("game/b.cpp")));
}

TEST_CASE("text that was read from a Latin-1 file is not written back over its accents") {
  const Loaded loaded({{"game/ara.module.toml", module_named("game")}, {"game/a.cpp", "// caf\xE9\n"}});
  CHECK_THROWS(plan_writes(loaded.project, {{.path = "game/a.cpp", .text = "// caf\uFFFD\nint x;"}}));
  CHECK_NOTHROW(plan_writes(loaded.project, {{.path = "game/a.cpp", .text = "// café\nint x;"}}));
}

TEST_CASE("a dependency's folders come after the module's own, and its -L folders serve too") {
  const Loaded loaded(
      {{"core/ara.module.toml", module_named("core", "[build]\nflags = ['-isystem', 'inc', '-L../lib']")},
       {"game/ara.module.toml", module_named("game",
                                             "depends = ['core']\n[build]\nlibraries = ['wind']\n"
                                             "flags = ['-isystem', 'inc', '-include', 'first.hpp']")},
       {"game/first.hpp", ""},
       {"lib/libwind.so", "\177ELF"}});
  REQUIRE(loaded.findings().empty());
  const Words& arguments = loaded.project.modules.back().arguments;
  CHECK(std::ranges::find(arguments, "-isystem" + loaded.at("game/inc")) <
        std::ranges::find(arguments, "-isystem" + loaded.at("core/inc")));
  CHECK(arguments.back() == loaded.at("game/first.hpp"));
  CHECK_FALSE(is_system_library("/libs/libwind.so"));
}

}  // namespace
}  // namespace ara::server
