// Watches the code generator, whose pass manager has no callbacks.

#pragma once

#include "watcher.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>

// Follows one pass of the code generator, and changes no code.
class Lookout : public FunctionPass {
  Watcher &watcher;
  MachineModuleInfo &machine_code;
  std::string pass;
  bool precedes_moves;

public:
  static inline char ID = 0;

  Lookout(Watcher &watcher, MachineModuleInfo &machine_code, std::string pass, bool precedes_moves)
      : FunctionPass(ID), watcher(watcher), machine_code(machine_code), pass(std::move(pass)),
        precedes_moves(precedes_moves) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override { usage.setPreservesAll(); }

  bool runOnFunction(Function &function) override {
    MachineFunction *selected = machine_code.getMachineFunction(function);
    if (selected && !selected->empty())
      watcher.look(pass, *selected);
    else
      watcher.look(pass, function);
    watcher.end_pass();
    if (selected && precedes_moves)
      watcher.note_origins(*selected);
    return false;
  }
};

// Puts a lookout between each two passes, but not into a run of loop passes, which it would split.
class WatchedPasses : public legacy::PassManager {
  Watcher &watcher;
  MachineModuleInfo &machine_code;
  std::string latest;
  bool is_in_loop_passes = false;

  static bool moves_instructions(const Pass &pass) {
    return is_contained({&EarlyMachineLICMID, &MachineLICMID, &MachineSinkingLegacyID, &PostRAMachineSinkingID},
                        pass.getPassID());
  }

public:
  WatchedPasses(Watcher &watcher, MachineModuleInfo &machine_code)
      : watcher(watcher), machine_code(machine_code) {}

  void add(Pass *pass) override {
    if (!pass->getAsImmutablePass()) {
      bool is_loop_pass = pass->getPassKind() == PT_Loop;
      if (!latest.empty() && !(is_loop_pass && is_in_loop_passes))
        PassManager::add(new Lookout(watcher, machine_code, latest, moves_instructions(*pass)));
      latest = pass->getPassName();
      is_in_loop_passes = is_loop_pass;
    }
    PassManager::add(pass);
  }
};
