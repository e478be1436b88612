int count(const char *text);

int main(void) {
  int size = count("größer, kürzer"); return count("plain") + size;
}
