# One program from C and Kaleidoscope. `step` in a debugger goes from one into the other.
KALEIDOC ?= kaleidoc
FLAGS ?= -g -Og

roots: main.o newton.o
	$(KALEIDOC) $^ -o $@

%.o: %.c
	$(KALEIDOC) $(FLAGS) -MD -c $< -o $@

%.o: %.ks
	$(KALEIDOC) $(FLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f roots *.o *.d

-include main.d
