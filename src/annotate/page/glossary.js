// What the common instructions do, for a reader who has not met them.
const GLOSSARY = {
  ir: [
    [/^alloca$/, "makes room for a variable in the stack frame"],
    [/^load$/, "reads a value from memory"],
    [/^store$/, "writes a value to memory"],
    [/^f?add$/, "adds two numbers"],
    [/^f?sub$/, "subtracts"],
    [/^f?mul$/, "multiplies"],
    [/^[fsu]div$/, "divides"],
    [/^[fsu]rem$/, "gives the remainder of a division"],
    [/^fneg$/, "changes the sign"],
    [/^(and|or|xor)$/, "combines two values bit by bit"],
    [/^(shl|[al]shr)$/, "shifts bits"],
    [/^[fi]cmp$/, "compares two values, and gives true or false"],
    [/^(br|switch)$/, "goes to another block, chosen by a value if it names several"],
    [/^phi$/, "takes the value listed for the block that ran just before"],
    [/^select$/, "picks one of two values by a condition"],
    [/^call$/, "calls a function"],
    [/^asm$/, "is there only to give a debugger a place to stop, or a variable to read"],
    [/^ret$/, "returns from the function"],
    [/^getelementptr$/, "computes an address, without reading memory"],
    [/^([sz]ext|trunc|fpext|fptrunc|[su]itofp|fpto[su]i|ptrtoint|inttoptr)$/, "converts a value to another type"],
  ],
  assembly: [
    [/^nop$/, "does nothing; it gives a debugger a place to stop"],
    [/^push/, "saves a register on the stack"],
    [/^popq$/, "takes a register back from the stack"],
    [/^lea/, "computes an address or a sum, without reading memory"],
    [/^(f?mov|f?mv|li$)/, "copies a value"],
    [/^(ldu?[rp]|f?l[dw]$)/, "reads from memory"],
    [/^(stu?[rp]|f?s[dw]$)/, "writes to memory"],
    [/^f?add/, "adds two numbers"],
    [/^f?sub/, "subtracts"],
    [/^[fi]?mul/, "multiplies"],
    [/^[fisu]?div/, "divides"],
    [/^xor/, "is exclusive or; of a register with itself, that makes 0"],
    [/^(u?comis[sd]|f?cmp[bwlq]?|test[bwlq])$/, "compares, for a later instruction to act on"],
    [/^(jmpq?|j|b)$/, "jumps"],
    [/^(callq?|bl)$/, "calls a function"],
    [/^(j[abeglnops][a-z]?|b\.|cbn?z|b(eq|ne|lt|ge))/, "jumps if a comparison came out that way"],
    [/^retq?$/, "returns from the function"],
    [/^f?cvt/, "converts a number to another type"],
  ],
};

/** An instruction's name and what it does, or null if the glossary lacks it. */
function explain(language, text) {
  const name = text.includes(" asm ") ? "asm" : /^\s*(?:%\S+ = )?(?:\w*tail (?=call))?(\S*)/.exec(text)[1];
  const entry = GLOSSARY[language].find(([pattern]) => pattern.test(name));
  return entry ? { name, meaning: entry[1] } : null;
}

