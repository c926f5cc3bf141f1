// The worker's stages that need no parse: lexing an edit, hashing IR, and lowering.
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler_server/worker/codegen/lowering.hpp"
#include "compiler_server/worker/identity/ir_hash.hpp"
#include "compiler_server/worker/incremental/lexed_text.hpp"
#include "tests/support/catch.hpp"

namespace ara::worker {
namespace {

using Words = std::vector<std::string_view>;

clang::LangOptions cpp() {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = true;
  return language;
}

Words spellings(const LexedText& text) {
  Words words;
  for (const RawToken& token : text.raw_tokens) {
    if (token.kind != RawToken::end) words.push_back(text.spelling(token));
  }
  return words;
}

TEST_CASE("a directive and a doc comment are one raw token each, and other comments are none") {
  const LexedText text = lex("#define A (1 + 2)\n/// Doc.\nint x; // no\n", cpp());
  CHECK(spellings(text) == Words{"#define A (1 + 2)", "/// Doc.", "int", "x", ";"});
  CHECK(text.raw_tokens.at(3).line == 3);
}

TEST_CASE("a body's closing brace is not found past a directive") {
  CHECK(lex("{ { } }", cpp()).closing_brace(0) == 3);
  CHECK_FALSE(lex("{\n#if A\n}", cpp()).closing_brace(0));
}

TEST_CASE("adopting a revision gives the tokens of a fresh lex") {
  const std::string edited =
      GENERATE(as<std::string>(), "int a() { return 1; }\nint b() {\n  return 2 + 3;\n}\n",
               "int z;\nint a() { return 1; }\nint b() { return 2; }\n", "");
  LexedText text = lex("int a() { return 1; }\nint b() { return 2; }\n", cpp());
  adopt(text, revise(text, edited, cpp()));
  const LexedText fresh = lex(edited, cpp());
  CHECK(spellings(text) == spellings(fresh));
  CHECK(std::ranges::equal(text.raw_tokens, fresh.raw_tokens, {}, &RawToken::line, &RawToken::line));
}

struct Ir {
  explicit Ir(const std::string& text) {
    llvm::SMDiagnostic error;
    module = llvm::parseAssemblyString(text, error, context);
    INFO(error.getMessage().str());
    REQUIRE(module);
  }

  IrHasher::Digest digest_of_f() const { return IrHasher().digest(*module->getFunction("f")); }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
};

TEST_CASE("a function's hash follows a literal's text, and not its name") {
  const auto hash = [](const std::string& name, const std::string& text) {
    return Ir("@" + name + " = private constant [2 x i8] c\"" + text + "\"\ndefine ptr @f() { ret ptr @" +
              name + " }")
        .digest_of_f()
        .hash;
  };
  CHECK(hash("str.1", "hi") == hash("str.2", "hi"));
  CHECK(hash("str.1", "hi") != hash("str.1", "ho"));
}

TEST_CASE("a function's digest tells a call from a use of an address") {
  using server::symbol_id;
  const IrHasher::Digest digest = Ir(R"(
    declare void @called(ptr)
    declare void @passed()
    define void @f() {
      call void @called(ptr @passed)
      ret void
    })")
                                      .digest_of_f();
  CHECK(digest.uses == std::set{symbol_id("called"), symbol_id("passed")});
  CHECK(digest.addresses == std::set{symbol_id("passed")});
}

TEST_CASE("lowering makes an alias a function, and takes the constructors away from the loader") {
  const Ir ir(R"(
    @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 200, ptr @f, ptr null}]
    @same = alias void (), ptr @f
    define void @f() { ret void })");
  replace_aliases(*ir.module);
  REQUIRE(ir.module->getFunction("same"));
  CHECK_FALSE(ir.module->getFunction("same")->isDeclaration());

  const std::vector<Constructor> constructors = take_constructors(*ir.module);
  REQUIRE(constructors.size() == 1);
  CHECK(constructors[0].priority == 200);
  CHECK_FALSE(ir.module->getNamedGlobal("llvm.global_ctors"));
}

}  // namespace
}  // namespace ara::worker
