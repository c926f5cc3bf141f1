#include "compiler_server/worker/codegen/lowering.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

namespace ara::worker {
using namespace llvm;

namespace {

void erase_global(Module& module, StringRef name) {
  if (GlobalVariable* list = module.getNamedGlobal(name)) list->eraseFromParent();
}

void replace_calls_by_first_argument(Module& module, Intrinsic::ID intrinsic) {
  for (Function& function : module) {
    if (function.getIntrinsicID() != intrinsic) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = cast<CallBase>(user);
      if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
  }
}

GlobalVariable* destroyed_by(CallBase& registration) {
  Value* object = getUnderlyingObject(registration.getArgOperand(1));
  if (auto* variable = dyn_cast<GlobalVariable>(object)) return variable;
  // An array's destructor is a function of its own, which takes no argument.
  auto* destructor = dyn_cast<Function>(registration.getArgOperand(0));
  if (!destructor || !destructor->hasLocalLinkage()) return nullptr;
  std::vector<GlobalVariable*> variables = variables_in(*destructor);
  return variables.empty() ? nullptr : variables.front();
}

}  // namespace

std::vector<GlobalVariable*> variables_in(Function& function) {
  std::vector<GlobalVariable*> variables;
  for (Instruction& step : instructions(function)) {
    for (Value* operand : step.operands()) {
      if (!isa<Constant>(operand) || !operand->getType()->isPointerTy()) continue;
      auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(operand));
      if (variable && !variable->hasPrivateLinkage()) variables.push_back(variable);
    }
  }
  return variables;
}

std::vector<Function*> with_nameless_callees(Function& function) {
  std::vector<Function*> parts{&function};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (Instruction& step : instructions(*parts[i])) {
      Function* callee = isa<CallBase>(step) ? cast<CallBase>(step).getCalledFunction() : nullptr;
      if (callee && callee->hasLocalLinkage() && !is_contained(parts, callee)) parts.push_back(callee);
    }
  }
  return parts;
}

void drop_vtable_stores(Function& constructor) {
  for (Instruction& step : make_early_inc_range(instructions(constructor))) {
    auto* store = dyn_cast<StoreInst>(&step);
    if (store && getUnderlyingObject(store->getValueOperand())->getName().starts_with("_ZTV"))
      store->eraseFromParent();
  }
}

void strip_markers(Module& module) {
  erase_global(module, "llvm.global.annotations");
  replace_calls_by_first_argument(module, Intrinsic::ptr_annotation);
  replace_calls_by_first_argument(module, Intrinsic::var_annotation);
}

std::vector<Constructor> take_constructors(Module& module) {
  std::vector<Constructor> constructors;
  if (GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    for (Value* operand : list->getInitializer()->operands()) {
      auto* entry = cast<ConstantStruct>(operand);
      constructors.push_back(
          {cast<Function>(entry->getOperand(1)), cast<ConstantInt>(entry->getOperand(0))->getZExtValue()});
    }
  }
  for (StringRef name : {"llvm.global_ctors", "llvm.used", "llvm.compiler.used"}) erase_global(module, name);
  for (GlobalValue& global : module.global_values()) global.removeDeadConstantUsers();
  return constructors;
}

void forward_call(IRBuilderBase& builder, Value* target) {
  Function* caller = builder.GetInsertBlock()->getParent();
  CallInst* call = builder.CreateCall(caller->getFunctionType(), target,
                                      to_vector_of<Value*>(make_pointer_range(caller->args())));
  call->setAttributes(caller->getAttributes());
  call->setTailCallKind(CallInst::TCK_MustTail);
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

void replace_aliases(Module& module) {
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    auto* target = dyn_cast_or_null<Function>(alias.getAliaseeObject());
    if (!target) {
      alias.replaceAllUsesWith(alias.getAliasee());
      alias.eraseFromParent();
      continue;
    }
    Function* forwarder = Function::Create(target->getFunctionType(), alias.getLinkage(), "", module);
    forwarder->setAttributes(target->getAttributes());
    forwarder->takeName(&alias);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", forwarder));
    forward_call(builder, target);
    alias.replaceAllUsesWith(forwarder);
    alias.eraseFromParent();
  }
}

std::vector<std::pair<GlobalVariable*, GlobalVariable*>> split_thread_local_guard(
    Module& module, const std::function<bool(const GlobalVariable&)>& is_dynamic) {
  Function* all = module.getFunction("__tls_init");
  if (!all || all->isDeclaration()) return {};
  std::vector<Function*> initializers;
  for (Instruction& step : instructions(*all)) {
    auto* call = dyn_cast<CallBase>(&step);
    if (call && !isa<IntrinsicInst>(call)) initializers.push_back(call->getCalledFunction());
  }
  all->deleteBody();
  all->setLinkage(GlobalValue::InternalLinkage);
  erase_global(module, "__tls_guard");

  LLVMContext& context = module.getContext();
  IRBuilder<> builder(BasicBlock::Create(context, "", all));
  std::vector<std::pair<GlobalVariable*, GlobalVariable*>> guards;
  for (Function* initializer : initializers) {
    // Other dynamic thread-locals are reached through wrappers, so the one named here is being initialized.
    std::vector<GlobalVariable*> named = variables_in(*initializer);
    auto own =
        std::ranges::find_if(named, [&](GlobalVariable* v) { return v->isThreadLocal() && is_dynamic(*v); });
    auto* guard = new GlobalVariable(module, builder.getInt8Ty(), false, GlobalValue::InternalLinkage,
                                     builder.getInt8(0), "__tls_guard." + Twine(guards.size()), nullptr,
                                     GlobalValue::GeneralDynamicTLSModel);
    guards.emplace_back(guard, own == named.end() ? nullptr : *own);

    BasicBlock* first_use = BasicBlock::Create(context, "", all);
    BasicBlock* next = BasicBlock::Create(context, "", all);
    builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(builder.getInt8Ty(), guard)), first_use,
                         next);
    builder.SetInsertPoint(first_use);
    builder.CreateStore(builder.getInt8(1), guard);
    builder.CreateCall(initializer);
    builder.CreateBr(next);
    builder.SetInsertPoint(next);
  }
  builder.CreateRetVoid();
  return guards;
}

void attribute_destructors(Module& module) {
  replace_calls_by_first_argument(module, Intrinsic::threadlocal_address);
  for (StringRef name : {"__cxa_atexit", "__cxa_thread_atexit"}) {
    Function* registrar = module.getFunction(name);
    if (!registrar) continue;
    for (User* user : registrar->users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (GlobalVariable* owner = call ? destroyed_by(*call) : nullptr) call->setArgOperand(2, owner);
    }
  }
  // If __dso_handle were hidden, code would reach it by a relative address, which may be out of range in the
  // player.
  if (GlobalVariable* handle = module.getNamedGlobal("__dso_handle")) {
    handle->setVisibility(GlobalValue::DefaultVisibility);
    handle->setDSOLocal(false);
  }
}

void route_thread_locals(Module& module) {
  std::vector<Constant*> variables;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isThreadLocal()) variables.push_back(&variable);
  }
  if (variables.empty()) return;
  convertUsersOfConstantsToInstructions(variables);

  PointerType* pointer = PointerType::getUnqual(module.getContext());
  FunctionCallee lookup = module.getOrInsertFunction("__ara_thread_local", pointer, pointer);
  cast<Function>(lookup.getCallee())->setDoesNotThrow();
  for (Constant* variable : variables) {
    cast<GlobalVariable>(variable)->setThreadLocal(false);
    for (Use* use : to_vector(make_pointer_range(variable->uses()))) {
      auto* step = dyn_cast<Instruction>(use->getUser());
      if (!step) continue;
      auto* call = dyn_cast<CallBase>(step);
      if (call && call->getCalledOperand()->getName() == "__cxa_thread_atexit" && use->getOperandNo() == 2)
        continue;
      if (auto* merge = dyn_cast<PHINode>(step)) step = merge->getIncomingBlock(*use)->getTerminator();
      use->set(IRBuilder<>(step).CreateCall(lookup, {variable}));
    }
  }
}

bool is_thread_local_machinery(StringRef name) {
  return name.starts_with("__tls_init") || name.starts_with("_ZTH") || name.starts_with("_ZTW");
}

void make_declaration(GlobalObject& global) {
  if (auto* function = dyn_cast<Function>(&global)) {
    function->deleteBody();
  } else {
    cast<GlobalVariable>(global).setInitializer(nullptr);
    global.clearMetadata();
  }
}

}  // namespace ara::worker
