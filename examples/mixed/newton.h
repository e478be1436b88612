/* Defined in newton.ks. Every Kaleidoscope function takes and returns doubles. */
double newton(double square, double rounds);
