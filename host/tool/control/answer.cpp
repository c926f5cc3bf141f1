#include "host/tool/control/answer.hpp"

#include "runtime/base/json_text/json_text.hpp"

namespace ara::control {

Answer Answer::failure(const std::string& message) { return {to_text({{"error", {{"message", message}}}})}; }

}  // namespace ara::control
