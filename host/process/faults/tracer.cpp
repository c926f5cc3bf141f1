#include "host/process/faults/tracer.hpp"

#include <fstream>
#include <string>

namespace ara::host {

bool debugger_attached() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0";
  }
  return false;
}

}  // namespace ara::host
