#include "compiler_server/project/model/toolchain.hpp"

#include <algorithm>
#include <array>

#include "runtime/base/project_paths/install.hpp"
#include "runtime/base/support/append.hpp"
#include "runtime/base/support/words.hpp"

namespace ara::server {
namespace {

constexpr std::array<std::string_view, 7> options_with_value{"-D",         "-U",      "-I",      "-isystem",
                                                             "-idirafter", "-iquote", "-include"};

/// The engine may be built by another compiler, whose flags for warnings and optimization Clang could refuse.
bool changes_meaning(std::string_view flag) {
  constexpr std::array features{"short-enums",  "short-wchar", "signed-char",  "unsigned-char",
                                "pack-struct",  "wrapv",       "fast-math",    "strict-aliasing",
                                "fp-contract=", "char8_t",     "ms-extensions"};
  constexpr std::array processor{"arch=", "sse",  "ssse", "avx", "fma",    "bmi",         "popcnt",
                                 "lzcnt", "f16c", "cx16", "aes", "pclmul", "ms-bitfields"};
  if (flag.starts_with("-std=")) return flag.find("++2") != std::string_view::npos;
  if (!flag.starts_with("-f") && !flag.starts_with("-m")) return starts_with_any(flag, options_with_value);
  const bool is_feature = flag[1] == 'f';
  flag.remove_prefix(flag.substr(2).starts_with("no-") ? 5 : 2);
  return is_feature ? starts_with_any(flag, features) : starts_with_any(flag, processor);
}

}  // namespace

Toolchain installed_toolchain(const std::vector<std::string>& engine_flags) {
  const std::string prefix = install_prefix();
  Toolchain toolchain{
      .compiler = clang_program("clang++"), .worker = prefix + "/libexec/ara/ara-worker", .prefix = prefix};
  constexpr std::string_view group = "SHELL:";  // CMake's mark for several flags in one.
  std::vector<std::string> flags;
  for (const std::string& flag : engine_flags)
    append(flags, flag.starts_with(group) ? split_words(flag.substr(group.size())) : std::vector{flag});
  for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
    if (!changes_meaning(*flag)) continue;
    toolchain.engine_flags.push_back(*flag);
    if (std::ranges::count(options_with_value, *flag) != 0 && flag + 1 != flags.end())
      toolchain.engine_flags.push_back(*++flag);
  }
  return toolchain;
}

}  // namespace ara::server
