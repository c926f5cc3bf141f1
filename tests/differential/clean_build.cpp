#include "tests/differential/clean_build.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "runtime/base/support/files.hpp"

namespace ara::differential {
namespace {

constexpr std::size_t cached_objects = 300;
constexpr int undefined_symbol_status = 77;

/// Usage: loader LIBRARY INPUT... Prints a line for each input. Fresh memory is zero, or 0xbe under ASan,
/// so that a program that reads it answers differently in the two builds.
constexpr std::string_view loader_source = R"(
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>

extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:symbolize=0:max_malloc_fill_size=16777216:max_allocation_size_mb=256";
}

int main(int argc, char** argv) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const itimerval processor_time{{}, {1, 0}};
  setitimer(ITIMER_PROF, &processor_time, nullptr);
  mallopt(M_PERTURB, 0xff);

  void* library = dlopen(argv[1], RTLD_NOW);
  if (!library) return fputs(dlerror(), stderr), UNDEFINED_SYMBOL_STATUS;
  const auto probe = reinterpret_cast<int (*)(int, long*)>(dlsym(library, "_Z5probeiPl"));
  for (int i = 2; i < argc; ++i) {
    long first[256] = {}, again[256] = {};
    const int count = probe(atoi(argv[i]), first);
    if (probe(atoi(argv[i]), again) != count || memcmp(first, again, sizeof first) != 0)
      return fputs("the answers depend on earlier calls", stderr), 1;
    for (int slot = 0; slot < count; ++slot) printf("%ld ", first[slot]);
    puts("");
  }
}
)";

/// All that the library needs of the C runtime's start files.
constexpr std::string_view start_source =
    R"([[gnu::visibility("hidden")]] void* __dso_handle = &__dso_handle;)";

std::string output_of(const test::Finished& finished) {
  if (finished.status != 0) throw std::runtime_error("a tool of the clean build failed:\n" + finished.err);
  return finished.out;
}

Results parse_results(const std::string& text) {
  Results results;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream numbers(line);
    results.emplace_back(std::istream_iterator<long>(numbers), std::istream_iterator<long>());
  }
  return results;
}

/// Of LCOV text, in which "SF:path" begins a file and "DA:line,count" gives one of its lines.
Lines parse_coverage(const std::string& text, const std::filesystem::path& folder) {
  Lines reached;
  std::string file;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("SF:")) file = std::filesystem::path(line.substr(3)).lexically_relative(folder);
    if (line.starts_with("DA:") && !line.ends_with(",0")) reached[file].insert(std::stoi(line.substr(3)));
  }
  return reached;
}

}  // namespace

CleanBuild::CleanBuild(std::filesystem::path folder, std::string library_includes,
                       std::vector<std::string> flags)
    : folder_(std::move(folder)), library_includes_(std::move(library_includes)), flags_(std::move(flags)) {
  write_file_atomically(folder_ / "loader.cpp", loader_source);
  write_file_atomically(folder_ / "start.cpp", start_source);
  output_of(compile({"loader.cpp", "-DUNDEFINED_SYMBOL_STATUS=" + std::to_string(undefined_symbol_status),
                     "-fuse-ld=lld", "-Wl,--no-as-needed", "-o", "loader"}));
  output_of(compile({"-c", "start.cpp", "-o", "start.o"}));
}

Outcome CleanBuild::run(const Files& files, const CacheKeys& keys) {
  using enum Outcome::Status;
  save_changes(folder_ / "module", on_disk_, files);
  on_disk_ = files;

  std::vector<std::string> link = {ARA_PLAIN_LINKER, "-shared", "--eh-frame-hdr", "-o",
                                   "module.so",      "start.o"};
  for (const auto& [name, key] : keys) {
    const std::string object = std::to_string(Hasher().add(name).add(key).value()) + ".o";
    link.push_back(object);
    if (std::ranges::count(objects_, object) > 0) continue;

    std::vector<std::string> arguments = {"-c", "module/" + name, "-o", object};
    if (files.at(name).starts_with(library_includes_))
      arguments.insert(arguments.end(), {"-include-pch", library_pch()});
    const test::Finished compiled = compile(arguments);
    if (compiled.status != 0) return {.status = does_not_build, .messages = compiled.err};
    objects_.push_back(object);
  }
  const test::Finished linked = test::run(link, "", folder_);
  trim_cache(link);
  if (linked.status != 0) return {.status = does_not_build, .messages = linked.err};

  std::vector<std::string> load = {folder_ / "loader", folder_ / "module.so"};
  for (const int input : inputs) load.push_back(std::to_string(input));
  const test::Finished ran = test::run(load);
  if (ran.status == 0) return {.results = parse_results(ran.out)};
  return {.status = ran.status == undefined_symbol_status ? does_not_build : misbehaves,
          .messages = "status " + std::to_string(ran.status) + ": " + ran.err};
}

test::Finished CleanBuild::compile(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), flags_.begin(), flags_.end());
  arguments.insert(arguments.begin(), {ARA_PLAIN_COMPILER, "-std=c++20", "-fPIC", "-w", "-Imodule"});
  return test::run(arguments, "", folder_);
}

std::string CleanBuild::library_pch() const {
  const std::string name = "library.pch";
  if (!std::filesystem::exists(folder_ / name)) {
    write_file_atomically(folder_ / "precompiled.hpp", library_includes_);
    output_of(compile({"-xc++-header", "precompiled.hpp", "-fpch-instantiate-templates", "-o", name}));
  }
  return name;
}

void CleanBuild::trim_cache(const std::vector<std::string>& in_use) {
  while (objects_.size() > cached_objects) {
    const std::string oldest = std::move(objects_.front());
    objects_.pop_front();
    if (std::ranges::count(in_use, oldest) > 0) {
      objects_.push_back(oldest);
    } else {
      std::filesystem::remove(folder_ / oldest);
    }
  }
}

Lines reached_lines(const std::filesystem::path& folder, const Files& files) {
  std::string main = "int probe(int, long*);\nint main() {\n  long results[256];\n";
  for (const int input : inputs) main += "  probe(" + std::to_string(input) + ", results);\n";
  write_file_atomically(folder / "main.cpp", main + "}\n");
  save_changes(folder, {}, files);

  std::vector<std::string> build = {ARA_PLAIN_COMPILER, "-std=c++20", "-w", "-I.",
                                    "-fuse-ld=lld",     "main.cpp"};
  build.insert(build.end(), {"-fprofile-instr-generate=counts.raw", "-fcoverage-mapping", "-o", "program"});
  for (const auto& [name, text] : files) {
    if (name.ends_with(".cpp")) build.push_back(name);
  }
  const auto run = [&](const std::vector<std::string>& words) {
    return output_of(test::run(words, "", folder));
  };
  run(build);
  run({folder / "program"});
  run({ARA_LLVM_PROFDATA, "merge", "counts.raw", "-o", "counts"});
  return parse_coverage(run({ARA_LLVM_COV, "export", "-format=lcov", "-skip-functions", "-skip-branches",
                             "-instr-profile=counts", "program"}),
                        folder);
}

}  // namespace ara::differential
