struct point {
    int x;
    long y;
};
typedef struct point place;

place origin;

int area(int width, int height) {
    int result = width * height;
    // A comment, and then a blank line.

    if (result > 9) {
        int extra = result / 2;
        result += extra;
    } else {
        int lack = 9 - result;
        result -= lack;
    }
    return result;
}

int main(void) {
    int side = origin.x + 3;
    return area(side, 4);
}
