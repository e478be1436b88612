/* Compresses and restores several kinds of data in several ways, and prints what came of each.
   The argument scales the running time. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zlib.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

enum { BYTES_PER_SCALE = 100000, PIECE = 4093, RAW = -15, ZLIB = 15, GZIP = 31 };

struct method {
  int level, window, strategy;
};

static void fail(const char *condition, int line) {
  printf("line %d: not so: %s\n", line, condition);
  exit(1);
}

static uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

static void fill_with_words(unsigned char *data, size_t size) {
  static const char *const syllables[] = {"ka", "lei", "do", "scope", "step", "in", "to", "the",
                                          "fra", "me", " ", " ", " ", ", ", ".\n", "s "};
  for (size_t at = 0; at < size;)
    for (const char *from = syllables[next_random() % COUNT(syllables)]; *from && at < size;)
      data[at++] = *from++;
}

static void fill_with_samples(unsigned char *data, size_t size) {
  unsigned char level = 128;
  for (size_t at = 0; at < size; at++)
    data[at] = level += next_random() % 7 - 3;
}

/* Noise, and copies of earlier stretches from near and far. */
static void fill_with_echoes(unsigned char *data, size_t size) {
  for (size_t at = 0; at < size;) {
    size_t distance = 1 + next_random() % (1u << next_random() % 16);
    int is_copy = distance <= at && next_random() % 4;
    for (size_t left = 1 + next_random() % 200; left && at < size; left--, at++)
      data[at] = is_copy ? data[at - distance] : next_random();
  }
}

static size_t smaller(size_t one, size_t other) { return one < other ? one : other; }

static size_t pack(struct method method, unsigned char *from, size_t size, unsigned char *to) {
  z_stream stream = {.next_in = from, .next_out = to, .avail_out = 2 * size};
  REQUIRE(deflateInit2(&stream, method.level, Z_DEFLATED, method.window, 8, method.strategy) == Z_OK);
  for (int piece = 1; stream.total_in < size; piece++) {
    stream.avail_in = smaller(PIECE, size - stream.total_in);
    REQUIRE(deflate(&stream, piece % 50 ? Z_NO_FLUSH : Z_SYNC_FLUSH) == Z_OK);
  }
  REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  REQUIRE(deflateEnd(&stream) == Z_OK);
  return stream.total_out;
}

/* Gives zlib's last status. */
static int unpack(int window, unsigned char *from, size_t size, unsigned char *to, size_t room) {
  z_stream stream = {.next_in = from, .avail_in = size, .next_out = to};
  int status = inflateInit2(&stream, window);
  while (status == Z_OK) {
    stream.avail_out = smaller(8 * PIECE, room - stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status;
}

int main(int argc, char **argv) {
  static void (*const fillers[])(unsigned char *, size_t) = {fill_with_words, fill_with_samples,
                                                             fill_with_echoes};
  static const struct method methods[] = {
      {0, ZLIB, Z_DEFAULT_STRATEGY}, {1, GZIP, Z_DEFAULT_STRATEGY}, {4, RAW, Z_FILTERED},
      {6, ZLIB, Z_DEFAULT_STRATEGY}, {9, GZIP, Z_DEFAULT_STRATEGY}, {6, RAW, Z_HUFFMAN_ONLY},
      {6, ZLIB, Z_RLE},              {3, GZIP, Z_FIXED}};
  size_t size = (size_t)BYTES_PER_SCALE * (argc > 1 ? atoi(argv[1]) : 1);
  unsigned char *plain = malloc(size), *packed = malloc(2 * size), *restored = malloc(size);
  REQUIRE(plain && packed && restored);
  for (size_t kind = 0; kind < COUNT(fillers); kind++) {
    fillers[kind](plain, size);
    printf("data %zu: crc %08lx, adler %08lx\n", kind, crc32(0, plain, size), adler32(1, plain, size));
    for (const struct method *method = methods; method < methods + COUNT(methods); method++) {
      size_t length = pack(*method, plain, size, packed);
      memset(restored, 0, size);
      REQUIRE(unpack(method->window, packed, length, restored, size) == Z_STREAM_END);
      REQUIRE(memcmp(plain, restored, size) == 0);
      printf("  level %d, strategy %d: %zu bytes, crc %08lx", method->level, method->strategy, length,
             crc32(0, packed, length));
      packed[length / 2] ^= 0x55;
      printf(", status when damaged %d\n", unpack(method->window, packed, length, restored, size));
    }
  }
  free(plain);
  free(packed);
  free(restored);
  return 0;
}
