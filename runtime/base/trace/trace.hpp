// Records where a process's time goes, for `ara play --trace` and `--verbose`.
//
// Everything but name_process may be called on any thread. Nothing is buffered and no lock is taken, so a
// process may fork, be killed or leave by _exit at any point. None of it throws or changes errno.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/support/clock.hpp"

namespace ara::trace {

/// Joins the recording of the `ara play` that started this process, if any. Nothing is recorded until this is
/// called. Call it at startup, before any other thread runs, and again after a fork.
void name_process(std::string_view name);

/// Whether tracing is on. Check it before building a costly `detail` string.
bool enabled();

/// Times a scope. The destructor records the span, so after a fork it belongs to the process that leaves the
/// scope.
class Span {
 public:
  explicit Span(std::string_view name, std::string_view detail = {});
  ~Span();
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;

 private:
  std::string name_;
  std::string detail_;
  Instant start_;
};

/// Records asynchronous work that ran from `start` until now. Unlike a Span, it may overlap others on the
/// same thread.
void span_since(Instant start, std::string_view name, std::string_view detail = {});

/// Records an instant event.
void note(std::string_view name, std::string_view detail = {});

}  // namespace ara::trace
