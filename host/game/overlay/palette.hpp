// The overlay's colours.
#pragma once

#include <imgui.h>

#include "runtime/protocol/report.hpp"

namespace ara::palette {

inline const ImVec4 error{1.00F, 0.42F, 0.42F, 1};
inline const ImVec4 warning{1.00F, 0.78F, 0.35F, 1};
inline const ImVec4 good{0.40F, 0.92F, 0.60F, 1};
inline const ImVec4 accent{0.42F, 0.75F, 1.00F, 1};
inline const ImVec4 faint{0.58F, 0.62F, 0.72F, 1};

inline ImVec4 of(const ReloadReport& report) {
  if (!report.applied) return error;
  if (report.level == Level::bodies || report.level == Level::additions) return good;
  return report.level == Level::restart ? warning : accent;
}

}  // namespace ara::palette
