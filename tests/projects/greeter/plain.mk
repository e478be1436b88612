CPPFLAGS += -Iinclude -DHAVE_STRNLEN -DHAVE_UNISTD_H -MMD -MP
CFLAGS += -std=c99 -pedantic -Wall -Wextra -Werror -pthread

greet: src/main.o src/greeter.o
	$(LINK.c) $^ -o $@

-include src/*.d
