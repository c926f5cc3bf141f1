#include "compiler_server/project/model/command.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/base/event_loop/process.hpp"
#include "runtime/base/support/paths.hpp"

namespace ara::server {

CapturedOutput::CapturedOutput() : file_(memfd_create("output", MFD_CLOEXEC)) {}

std::string CapturedOutput::text() const {
  constexpr off_t kept = 1 << 16;
  std::string text(kept, '\0');
  const off_t start = std::max<off_t>(lseek(file_.get(), 0, SEEK_END) - kept, 0);
  text.resize(std::max<ssize_t>(pread(file_.get(), text.data(), text.size(), start), 0));
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text;
}

std::string run_command(const std::vector<std::string>& arguments) {
  const CapturedOutput output;
  const CapturedOutput errors;
  const ExitStatus status =
      run_process({.arguments = arguments, .descriptors = {-1, output.descriptor(), errors.descriptor()}});
  if (status.succeeded()) return output.text();
  throw std::runtime_error(std::string(file_name(arguments.front())) + " " + status.describe() + ":\n" +
                           errors.text() + output.text());
}

}  // namespace ara::server
