/* Macros that declare things, for awkward.c. Nothing here has an entry of its own. */
#define swap(type, left, right) \
    do { type spare = (left); (left) = (right); (right) = spare; } while (0)
#define getter(field) \
    static int get_##field(const struct shape *shape) { return shape->field; }
#define define_counter(type, name) static type name
#define each(limit) for (int index = 0; index < (limit); index++)
#define checksum awkward_checksum
#define finish }
