// Records where a process's time goes, for `ara play --trace` and `--verbose`.
//
// Everything but name_process may be called on any thread. Nothing is buffered and no lock is taken, so a
// process may fork, be killed or leave by _exit at any point. None of it throws or changes errno.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/support/clock.hpp"

namespace ara::trace {

/// Joins the recording of the `ara play` above this process, if there is one. Nothing is recorded before it.
/// Call it at the start, before any other thread runs, and again after a fork.
void name_process(std::string_view name);

/// Whether anything is recorded. Ask before building a detail that is costly.
bool enabled();

/// Times a scope. It is recorded when it ends, by whichever process ends it.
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

/// Asynchronous work that ends now. Unlike a Span, it may overlap others on the same thread.
void span_since(Instant start, std::string_view name, std::string_view detail = {});

/// Something that happens now and takes no time.
void note(std::string_view name, std::string_view detail = {});

}  // namespace ara::trace
