#ifndef GREETER_H
#define GREETER_H

#include <stddef.h>

__attribute__((visibility("default"))) size_t greet(char *buffer, size_t size, const char *name);

#endif
