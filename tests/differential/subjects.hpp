// Real libraries, copied from the system's headers, each with a driver that exercises it.
#pragma once

#include <string>

#include "tests/differential/files.hpp"

namespace ara::differential {

inline const std::string driver_file = "driver.cpp";

struct Subject {
  std::string name;
  std::string library_includes;  // The driver begins with these lines.
  Files files;                   // The library's headers, and the driver.
};

Subject json_subject();
Subject stb_image_subject();
Subject stb_sprintf_subject();

}  // namespace ara::differential
