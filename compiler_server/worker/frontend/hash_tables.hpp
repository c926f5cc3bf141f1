// Makes room in Clang's hash tables before a process is forked. A table that grows writes to every entry, and
// so makes the fork copy each page that has one.
#pragma once

namespace clang {
class Decl;
class Sema;
}  // namespace clang

namespace ara::worker {

void reserve_type_tables(clang::Sema& sema);
/// Does nothing unless it is a template with many specializations.
void reserve_specializations(const clang::Decl* decl);

}  // namespace ara::worker
