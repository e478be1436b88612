// Runs LLVM's passes, and reports what each has left. The C API has no hook between passes.
//
// watch.rs calls these functions.

#include "lookout.h"
#include "remarks.h"

#include <llvm-c/Core.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

// The functions that a pass over `unit` may change. A pass may also delete them.
static SmallVector<WeakVH, 1> functions_of(const Any &unit) {
  SmallVector<WeakVH, 1> functions;
  auto add = [&](const Function &function) { functions.emplace_back(const_cast<Function *>(&function)); };
  if (auto *function = any_cast<const Function *>(&unit))
    add(**function);
  else if (auto *loop = any_cast<const Loop *>(&unit))
    add(*(*loop)->getHeader()->getParent());
  else if (auto *module = any_cast<const Module *>(&unit))
    llvm::for_each(**module, add);
  else if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
    for (const LazyCallGraph::Node &node : **cycle)
      add(node.getFunction());
  return functions;
}

extern "C" void kaleidoc_reset_options() { cl::ResetAllOptionOccurrences(); }

// As `LLVMRunPasses`. Gives null, or an error.
extern "C" LLVMErrorRef kaleidoc_watch_passes(LLVMModuleRef module_ref, TargetMachine *machine,
                                              const char *pipeline, bool grows_loops,
                                              const Listener *listener) {
  Module &module = *unwrap(module_ref);
  LLVMContext &context = module.getContext();
  Watcher watcher(*listener);
  for (Function &function : module)
    watcher.look("", function);

  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  auto handler = std::make_unique<RemarkHandler>(*listener, *previous);
  RemarkHandler &remarks = *handler;
  context.setDiagnosticHandler(std::move(handler));

  // Passes nest, and only the innermost changes anything.
  SmallVector<WeakVH, 1> subjects;
  auto after_pass = [&](StringRef pass, const PreservedAnalyses &preserved) {
    if (!preserved.areAllPreserved())
      for (WeakVH &function : subjects)
        if (function)
          watcher.look(pass, *cast<Function>(function));
    subjects.clear();
    watcher.end_pass();
    remarks.forget_loops();
  };
  PassInstrumentationCallbacks callbacks;
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef pass, Any unit) {
    subjects = functions_of(unit);
    if (auto *loop = any_cast<const Loop *>(&unit))
      remarks.note_loop(**loop);
    else if (pass == "LoopVectorizePass" || pass == "LoopUnrollPass")
      remarks.note_loops(*cast<Function>(subjects.front()));
  });
  callbacks.registerAfterPassCallback(
      [&](StringRef pass, Any, const PreservedAnalyses &preserved) { after_pass(pass, preserved); });
  callbacks.registerAfterPassInvalidatedCallback(after_pass);

  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = tuning.LoopUnrolling = grows_loops;
  PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loop_analyses;
  FunctionAnalysisManager function_analyses;
  CGSCCAnalysisManager cycle_analyses;
  ModuleAnalysisManager module_analyses;
  builder.registerLoopAnalyses(loop_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerCGSCCAnalyses(cycle_analyses);
  builder.registerModuleAnalyses(module_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, cycle_analyses, module_analyses);
  // These come after ours, so that what `-print-changed` writes has the restored locations.
  StandardInstrumentations standard(context, false);
  standard.registerCallbacks(callbacks, &module_analyses);

  ModulePassManager passes;
  Error error = builder.parsePassPipeline(passes, pipeline);
  if (!error)
    passes.run(module, module_analyses);
  context.setDiagnosticHandler(std::move(previous));
  return wrap(std::move(error));
}

// Reports the module as it is, as the work of `pass`.
extern "C" void kaleidoc_watch_module(LLVMModuleRef module, const char *pass, const Listener *listener) {
  Watcher watcher(*listener);
  for (Function &function : *unwrap(module))
    watcher.look(pass, function);
}

// As `LLVMTargetMachineEmitToMemoryBuffer`, for assembly. Gives null if the target has none.
extern "C" LLVMMemoryBufferRef kaleidoc_watch_code_generation(LLVMModuleRef module, TargetMachine *machine,
                                                              const Listener *listener) {
  Watcher watcher(*listener);
  SmallString<0> text;
  raw_svector_ostream stream(text);
  {
    // The passes own this, and write the last of the text when they are destroyed.
    auto *machine_code = new MachineModuleInfoWrapperPass(machine);
    WatchedPasses passes(watcher, machine_code->getMMI());
    if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile, true, machine_code))
      return nullptr;
    passes.run(*unwrap(module));
  }
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "");
}
