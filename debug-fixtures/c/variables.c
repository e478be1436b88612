// A variable is visible from just after its declarator to the end of its block, and no earlier.

int level = 100;

int count(void) {
  static int calls = 10;
  return ++calls; // @count
}

int hide(void) {
  int before = level; // @global
  static int level = 7;
  return before + level; // @static
}

int main(void) {
  int x = 1; // @outer
  int sum = 0;
  {
    sum += x;       // @before
    int x = sum + 1, // @inner
        y = x * 2;  // @second
    sum += x + y;   // @after
  }
  for (int i = 0; i < 2; i++) {
    int square = i * i + 5; // @square
    sum += square;          // @add
  }
  count();      // @left
  sum += hide();
  return sum + count() - 137; // @end
}

//> break main
//> run => @outer
//> locals => none
//> break @before
//> continue => @before
//> locals => x = 1, sum = 0
//> next => @inner
//> print x => 1
//> next => @second
//> locals => x = 2, sum = 1
//> next => @after
//> locals => x = 2, y = 4, sum = 1

// The value from the last round is not shown as if it were this round's.
//> break @square if i == 1
//> continue => @square
//> locals => x = 1, sum = 12, i = 1
//> next => @add
//> locals => x = 1, sum = 12, i = 1, square = 6

//> break @count
//> continue => count @count
//> print calls => 10
//> frame 1
//> locals => x = 1, sum = 18
//> break @global
//> continue => hide @global
//> print level => 100
//> next => @static
//> print level => 7
//> continue => count @count
//> print calls => 11
//> continue => exit 0
