# `step` enters neither the runtime, nor libm, nor a sequencing operator. It does enter other
# operators, and backtraces show them by name.

def binary : 1 (first second) second;
def binary $ 1 (first second) 0;

def unary ~ (x)
  0 - x;                                # @negate

def binary | 5 (a b)
  if a then                             # @either
    1
  else
    ~b;                                 # @other

# No linker takes `@` in a symbol.
def binary @ 50 (a b)
  a * 10 + b;                           # @digits

def binary |> 3 (value scale)
  value * scale;                        # @scale

# Not a sequence, since it does more than return an operand.
def binary ^ 2 (a b)
  a + b;                                # @caret

def quiet(x)
  putchard(72) :                        # @put
  printd(x) :                           # @print
  x = sin(x) + pow(x, 2) :              # @libm
  (x = 1 $                              # @constant
   x = 2) :                             # @two
  x;                                    # @result

quiet(0);                               # @first
0 | 3;                                  # @second
4 @ 2;                                  # @third
(1 ^ 2)
  |> 5;                                 # @fourth

#> break @first
#> run => @first
#> step => @put, @print, @libm, @constant, @two, @result, @second
#> output => "H0.000000\nEvaluated to 2.000000\n"
#> step => binary| @either
#> locals => a = 0, b = 3
#> step => @other, unary~ @negate
#> backtrace => unary~ @negate < binary| @other < main @second

#> break binary@
#> break binary^
#> break binary|>
#> continue => binary@ @digits
#> locals => a = 4, b = 2
#> continue => binary^ @caret
#> continue => binary|> @scale
#> backtrace => binary|> @scale < main @fourth
#> locals => value = 3, scale = 5
#> continue => exit 0
