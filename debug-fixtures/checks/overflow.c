// A failed check stops in the guilty frame, on the operation's own line. Until then, the checks
// add no stop.

static int scale(int value, int factor) {
  int table[2] = {value, factor};  // @table
  int result = table[factor & 1] + // @result
               value * factor;     // @multiply
  return result;                   // @return
}

int main(void) {
  int small = scale(3, 4);      // @first
  return scale(small, 1 << 30); // @second
}

//> flags --check
//> break @first
//> run => main @first
//> step => scale @table, @result, @return
//> continue => SIGILL @multiply
//> backtrace => scale @multiply < main @second
//> locals => value = 15, factor = 1073741824, table = {15, 1073741824}
