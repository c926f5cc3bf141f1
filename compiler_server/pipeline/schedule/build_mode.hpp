// The two settings that change how the whole project is built.
#pragma once

namespace ara::server {

struct BuildMode {
  bool expects_edits = true;  // False for `ara check` and `ara play --ticks`, which build once.
  bool under_debugger = false;
};

}  // namespace ara::server
