/* Needs no headers, so that it compiles for any target. */
struct cell { int key; unsigned low : 3, high : 9; long value; };
_Thread_local int bias;
extern int visit(int *);

static int square(int side) { int result = side * side; return result; }

int walk(struct cell *cells, int count) {
    int sum = 0;
    for (int index = 0; index < count; index++) {
        int weight = square(cells[index].low) + bias;
        sum += visit(&weight);
    }
    return sum;
}

int start(int count) { return walk(0, count) + visit(&count); }
