# The inner call leaves from the last line, and returns to the start of that line.
def walk(depth)
  if depth < 1 then 0 else
    walk(depth - 1) :
    walk(depth - 2);

def visit: void (depth: int)
  if depth < 1 then 0 else
    visit(depth - 1) :
    visit(depth - 2);

walk(3);
visit(3);
