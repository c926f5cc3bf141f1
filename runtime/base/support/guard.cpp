#include "runtime/base/support/guard.hpp"

#include <exception>

namespace ara {

std::optional<Fault> Guard::run(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& error) {
    return Fault{.message = error.what()};
  } catch (...) {
    return Fault{.message = "threw something that is not a std::exception"};
  }
}

std::optional<Fault> Guard::run_in_background(const std::function<void()>& work) { return Guard::run(work); }

}  // namespace ara
