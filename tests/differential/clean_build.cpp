#include "tests/differential/clean_build.hpp"

#include <fcntl.h>

#include <iterator>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "runtime/loop/process.hpp"
#include "runtime/support/descriptor.hpp"
#include "runtime/support/files.hpp"
#include "runtime/support/hash.hpp"

namespace ara::differential {
namespace {

constexpr std::string_view main_source = R"(
#include <cstdio>
#include <cstdlib>
#include <vector>
std::vector<long> results(int x);
int main(int, char** argv) {
  for (long result : results(std::atoi(argv[1]))) std::printf("%ld\n", result);
}
)";

/// Its messages are dropped: half of the point is to compile mistakes.
bool run_compiler(const std::filesystem::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {ARA_PLAIN_COMPILER, "-std=c++20", "-I", ARA_INCLUDE_DIR});
  return run_process({.arguments = arguments, .folder = folder, .descriptors = {-1, -1, -1}}).succeeded();
}

std::vector<long> numbers_printed_by(const std::filesystem::path& program, int input) {
  const std::filesystem::path output = program.parent_path() / "output";
  const Descriptor file(::open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  const ExitStatus status =
      run_process({.arguments = {program, std::to_string(input)}, .descriptors = {-1, file.get(), 2}});
  if (!status.succeeded()) throw std::runtime_error("the clean build " + status.describe());

  std::istringstream text(read_file(output).value_or(""));
  return {std::istream_iterator<long>(text), {}};
}

}  // namespace

CleanBuild::CleanBuild(std::filesystem::path folder) : folder_(std::move(folder)) {}

std::optional<Results> CleanBuild::run(Files files) const {
  files["main.cpp"] = main_source;
  write_file_atomically(folder_ / "shared.hpp", files.at("shared.hpp"));
  std::vector<std::string> link = {"-fuse-ld=lld", "-o", "program"};
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".cpp")) continue;
    const auto object = compile(name, files);
    if (!object) return std::nullopt;
    link.push_back(*object);
  }
  if (!run_compiler(folder_, link)) return std::nullopt;

  Results results;
  for (const int input : inputs) results.push_back(numbers_printed_by(folder_ / "program", input));
  return results;
}

std::optional<std::string> CleanBuild::compile(const std::string& name, const Files& files) const {
  const std::string& text = files.at(name);
  Hasher key;
  key.add(name).add(text);
  if (text.find("shared.hpp") != std::string::npos) key.add(files.at("shared.hpp"));
  std::string object = std::to_string(key.value()) + ".o";
  if (std::filesystem::exists(folder_ / object)) return object;

  write_file_atomically(folder_ / name, text);
  if (!run_compiler(folder_, {"-c", name, "-o", object})) return std::nullopt;
  return object;
}

}  // namespace ara::differential
