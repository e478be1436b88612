# Each source is found from the debugger's folder, which is not the compiler's, under its real name.
# DWARF 4 numbers its files differently from the DWARF 5 of the other fixtures.

def area(side)
  side ^ 2;                             # @area

area(3);                                # @call

#> with library/power.ks
#> flags -gdwarf-4

#> break @library
#> run => main @library
#> next => main @call
#> step => area @area, binary^ @power
#> break @raised
#> continue => @raised
#> locals => base = 3, exponent = 2, result = 9
#> backtrace => binary^ @raised < area @area < main @call
#> continue => exit 0
#> hits @multiply => 3
