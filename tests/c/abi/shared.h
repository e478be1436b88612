// What the two halves of the ABI test share. Each half is built by either compiler.
struct record { char tag; double weight; short sides[3]; struct record *next; };
enum level { LOW, HIGH = 300 };

extern struct record records[2];
extern const char greeting[];

double mixed(char a, float b, unsigned char c, double d, short e, float f, unsigned short g,
             double h, int i, float j, unsigned k, double l, long m, float n, const char *o,
             double p, signed char q, float r, unsigned short s, double t, enum level u);
signed char narrow_signed(long value);
unsigned char narrow_unsigned(long value);
short narrow_short(long value);
float narrow_float(double value);
long widen(signed char a, unsigned char b, short c, unsigned short d);
struct record *grow(struct record *record);
int call_back(void);
int called_back(unsigned char byte);
