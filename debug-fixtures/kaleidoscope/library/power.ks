# Part of ../files.ks.

def binary ^ 60 (base exponent)
  var result = 1 in                     # @power
    (for i = 1, i < exponent in
       result = result * base) :        # @multiply
    result;                             # @raised

2 ^ 1;                                  # @library
