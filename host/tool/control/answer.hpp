// The outcome of an action.
#pragma once

#include <functional>
#include <string>

namespace ara::control {

/// Kept as text, so that the player's numbers reach the client digit for digit.
struct Answer {
  std::string json;  // One object: the result, or {"error": {"message": ...}}.

  static Answer failure(const std::string& message);
  bool failed() const { return json.starts_with(R"({"error":)"); }
};

using OnAnswer = std::function<void(const Answer&)>;

}  // namespace ara::control
