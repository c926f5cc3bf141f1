// Reserves space in Clang's hash tables before a fork. Growing a table writes to every entry, which would
// make the child copy every page that holds one.
#pragma once

namespace clang {
class Decl;
class Sema;
}  // namespace clang

namespace ara::worker {

void reserve_type_tables(clang::Sema& sema);
/// Does nothing unless `decl` is a template with many specializations.
void reserve_specializations(const clang::Decl* decl);

}  // namespace ara::worker
