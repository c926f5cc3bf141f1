// Sets Clang up for a source: its flags, and where its diagnostics go.
#pragma once

#include "compiler_server/worker/frontend/preprocessor_log.hpp"

namespace ara::worker {

enum class Purpose : std::uint8_t { play, ship };

/// Returns a consumer that appends Clang's diagnostics to `found`. Both arguments must outlive it.
std::unique_ptr<clang::DiagnosticConsumer> make_collector(const CompileSetup& setup,
                                                          std::vector<Diagnostic>& found);

/// Null if the flags are wrong; the collector then has the reason.
std::shared_ptr<clang::CompilerInvocation> make_invocation(const CompileSetup& setup, Purpose purpose,
                                                           const char* language,
                                                           clang::DiagnosticConsumer& collector);
std::unique_ptr<clang::CompilerInstance> make_compiler(std::shared_ptr<clang::CompilerInvocation> invocation,
                                                       clang::DiagnosticConsumer& collector);

}  // namespace ara::worker
