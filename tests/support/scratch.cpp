#include "tests/support/scratch.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <system_error>

#include "runtime/base/event_loop/process.hpp"
#include "runtime/base/support/descriptor.hpp"
#include "runtime/base/support/files.hpp"

namespace ara::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "ara-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = std::filesystem::canonical(name);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Finished run(const std::vector<std::string>& arguments, const std::string& input, const std::string& folder) {
  const Scratch files;
  write_file_atomically(files.path() / "in", input);
  const auto open = [&](const char* name) {
    return Descriptor(::open((files.path() / name).c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  };
  const Descriptor in = open("in");
  const Descriptor out = open("out");
  const Descriptor err = open("err");
  const ExitStatus exit = run_process(
      {.arguments = arguments, .folder = folder, .descriptors = {in.get(), out.get(), err.get()}});
  return {exit.signal == 0 ? exit.code : 128 + exit.signal, read_file(files.path() / "out").value(),
          read_file(files.path() / "err").value()};
}

}  // namespace ara::test
