#include "compiler_server/worker/codegen/backend.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace ara::worker {
using namespace llvm;

namespace {

std::unique_ptr<TargetMachine> make_machine(const Triple& triple, CodeGenOptLevel level) {
  std::string error;
  TargetOptions options;
  options.UseInitArray = true;
  options.DebuggerTuning = DebuggerKind::GDB;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, "x86-64", "", options, Reloc::PIC_, CodeModel::Small, level));
}

TargetMachine& machine(const Triple& triple, bool optimized) {
  if (optimized) {
    static auto fast_code = make_machine(triple, CodeGenOptLevel::Default);
    return *fast_code;
  }
  static auto fast_compile = make_machine(triple, CodeGenOptLevel::None);
  return *fast_compile;
}

void run_passes(Module& module, bool optimized, function_ref<ModulePassManager(PassBuilder&)> pipeline) {
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graph;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine(module.getTargetTriple(), optimized), tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  pipeline(builder).run(module, modules);
}

/// LLVM inlines in the module's order, which shows in the caller's code. That order is the one of first use,
/// so a part of a file would get other code, and another hash, than the whole file.
void sort_forced_inlines(Module& module) {
  std::vector<Function*> forced;
  for (Function& function : module) {
    if (function.hasFnAttribute(Attribute::AlwaysInline)) forced.push_back(&function);
  }
  std::ranges::sort(forced, {}, &Function::getName);
  Module::FunctionListType& all = module.getFunctionList();
  for (Function* function : forced) all.splice(all.end(), all, function);
}

}  // namespace

void initialize_backend() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
}

void run_required_passes(Module& module) {
  bool needed = std::ranges::any_of(module, [](const Function& function) {
    return function.hasFnAttribute(Attribute::AlwaysInline) || function.getName().starts_with("llvm.coro.");
  });
  if (!needed) return;
  sort_forced_inlines(module);
  run_passes(module, false,
             [](PassBuilder& builder) { return builder.buildO0DefaultPipeline(OptimizationLevel::O0); });
}

void optimize(Module& module) {
  run_passes(module, true, [](PassBuilder& builder) {
    return builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2);
  });
}

void drop_unused(Module& module) {
  ModuleAnalysisManager none;
  GlobalDCEPass().run(module, none);
}

ObjectWriter::ObjectWriter(const Triple& triple, bool optimized) {
  machine(triple, optimized).addPassesToEmitFile(passes_, stream_, nullptr, CodeGenFileType::ObjectFile);
}

std::shared_ptr<CodeObject> ObjectWriter::write(Module& module) {
  passes_.run(module);
  return std::make_shared<CodeObject>(CodeObject{hash_of(bytes_.str()), std::string(bytes_)});
}

}  // namespace ara::worker
