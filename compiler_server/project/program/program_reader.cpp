#include "compiler_server/project/program/program_reader.hpp"

#include <algorithm>

#include "runtime/base/project_paths/ara_folder.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/support/demangle.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {
namespace {

/// A hidden C++ name may be that of an inline function, and nothing in the file says. Names that begin with
/// an underscore are the toolchain's.
bool is_strong(const ElfSymbol& symbol, const ElfReader& file) {
  if (symbol.is_weak || symbol.reach == ElfSymbol::Reach::source) return false;
  if (symbol.name.starts_with('_') &&
      (!symbol.name.starts_with("_Z") || symbol.reach == ElfSymbol::Reach::file))
    return false;
  return symbol.kind == ElfSymbol::Kind::data || (symbol.kind == ElfSymbol::Kind::function &&
                                                  entry_room_in(file.bytes_at(symbol.value, longest_entry)));
}

/// Such as an inline function's static. Each image that hides it has its own.
bool is_inline_variable(const ElfSymbol& symbol, const ElfReader& file) {
  return symbol.kind == ElfSymbol::Kind::data && symbol.reach != ElfSymbol::Reach::source &&
         symbol.name.starts_with("_Z") && !is_standard_symbol(symbol.name) &&
         symbol.value >= file.range_of(".data").begin;  // Constants come before.
}

void leave_as_built(Project& project, Module& module, const std::string& path, const std::string& why) {
  module.sources.clear();
  module.built.clear();
  project.images[path] = {.is_replaced = false};
  project.diagnostics.push_back(
      {.severity = Severity::warning,
       .module = module.name,
       .message = module.name + " runs as it was built, and takes no edits: " + why});
}

}  // namespace

Project ProgramReader::read(const ProgramStart& program) {
  Project project{.root = root_, .manifest_is_good = true, .program = program};
  // An image keeps its names against those that the loader searches after it.
  std::vector<std::string> paths = program.images.paths;
  const auto executable = std::ranges::find(paths, program.images.executable);
  if (executable != paths.end()) std::reverse(paths.begin(), executable + 1);
  for (const std::string& path : paths) {
    Module module{.name = shown_path(root_, path), .manifest = {.hot = true}};
    project.library_files.insert(path);
    project.images[path] = {};
    try {
      read_image(path);
      add_sources(project, module, path);
      settle_names(project, module, path);
    } catch (const std::runtime_error& error) {
      project.diagnostics.push_back({.module = module.name, .message = error.what()});
    }
    project.modules.push_back(std::move(module));
  }
  if (executable != paths.end())
    std::reverse(project.modules.begin(), project.modules.begin() + (executable - paths.begin()) + 1);
  return project;
}

void ProgramReader::read_image(const std::string& path) {
  const auto known = images_.find(path);
  try {
    const ElfReader file(path);
    ImageFacts facts{.notes = read_build_notes(file)};
    if (facts.notes.empty()) throw std::runtime_error(path + " was not built with ara-cc");
    if (known != images_.end()) {
      known->second.notes = std::move(facts.notes);
      return;
    }
    for (const ElfSymbol& symbol : file.symbols()) {
      if (is_inline_variable(symbol, file)) facts.variables[symbol.name];
      if (is_strong(symbol, file))
        facts.names[symbol.name].is_function = symbol.kind == ElfSymbol::Kind::function;
    }
    for (const ElfSymbol& symbol : file.dynamic_symbols()) {
      if (const auto name = facts.variables.find(symbol.name); name != facts.variables.end())
        name->second = true;
      if (const auto name = facts.names.find(symbol.name); name != facts.names.end())
        name->second.is_exported = true;
    }
    images_[path] = std::move(facts);
  } catch (const std::runtime_error&) {
    if (known == images_.end()) throw;
  }
}

void ProgramReader::add_sources(Project& project, Module& module, const std::string& path) const {
  Hasher commands;
  for (const BuildNote& note : images_.at(path).notes) {
    auto [source, built] = command_from(note, root_, compiler_);
    const auto has_it = [&](const Module& earlier) { return earlier.built.contains(source); };
    if (std::ranges::any_of(project.modules, has_it)) continue;  // See settle_names().
    for (const std::string& argument : built.arguments) commands.add(argument);
    if (!module.built.emplace(source, std::move(built)).second)
      throw std::runtime_error(source + " is compiled twice into " + module.name +
                               ". Give one of the two a file of its own, which includes it");
    module.sources.push_back(source);
  }
  module.manifest_hash = commands.value();
}

/// Patches have one set of names for the whole process. A name that the loader would make one, stays one. A C
/// name of which each image has its own, like the entry points of two plugins, gets a suffix.
void ProgramReader::settle_names(Project& project, Module& module, const std::string& path) const {
  const ImageFacts& facts = images_.at(path);
  const bool shares_sources = module.sources.size() != facts.notes.size();
  const std::string suffix = "__ara" + std::to_string(project.modules.size());
  const std::vector<std::string>& paths = project.program->images.paths;
  std::string renames;
  for (const auto& [other, use] : project.images) {
    if (other == path || !use.is_replaced || !images_.contains(other)) continue;
    const bool is_global =
        std::ranges::find(paths, other) <= std::ranges::find(paths, project.program->images.executable);
    for (const auto& [name, is_exported] : facts.variables) {
      const auto theirs = images_.at(other).variables.find(name);
      if (theirs != images_.at(other).variables.end() && !(is_exported && theirs->second))
        return leave_as_built(project, module, path,
                              "it has its own " + demangle(name) + ", like " + shown_path(root_, other));
    }
    for (const auto& [name, own] : facts.names) {
      const auto theirs = images_.at(other).names.find(name);
      if (theirs == images_.at(other).names.end()) continue;
      // An executable has a copy of each variable of a library that it uses.
      if (is_global && own.is_exported && theirs->second.is_exported && (shares_sources || !own.is_function))
        continue;
      if (shares_sources || name.starts_with("_Z"))
        return leave_as_built(project, module, path,
                              "it has its own " + demangle(name) + ", like " + shown_path(root_, other));
      renames += "#pragma redefine_extname " + name + " " + name + suffix + "\n";
    }
  }
  if (renames.empty()) return;
  const std::string header =
      resolve(root_, ara_folder::renames) + "/" + std::to_string(hash_of(renames)) + ".h";
  write_file_if_changed(header, renames);
  for (auto& [source, built] : module.built) append(built.arguments, {"-include", header});
  project.images[path].suffix = suffix;
}

}  // namespace ara::server
