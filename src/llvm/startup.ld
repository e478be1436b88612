/* At start-up LLVM runs a constructor from each of its files, to register that file's options.
   Kept together, they do not bring the code between them into memory. */
SECTIONS {
  .text.startup : {
    *(.text.startup .text.startup.* .text._ZN4llvm2cl* .text._ZNK4llvm2cl*)
    *(.text._ZNSt17_Function_handler* .text._Z*initialize*Pass*)
  }
} INSERT BEFORE .text;
