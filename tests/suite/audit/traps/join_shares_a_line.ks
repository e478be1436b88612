# gdb took the code at a join to be on the line above, and stepped past that line's next statement.
def pick(c)
  var x = 1 + (if c then 2
               else 3) in x * 2;

# LLVM did not mark the second branch as a statement.
def either(c)
  if c then
    1 else c + 2;

pick(1) + pick(0) + either(0);
