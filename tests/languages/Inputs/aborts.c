// Neither function is declared not to return. Work-items 1 and 2 must end before they give a result.
void abort(void);
void __assert_fail(const char *, const char *, unsigned, const char *); // NOLINT

int program(int id, int nine) {
  char text[] = "id != 2";
  if (id == 1) abort();
  if (id == 2) __assert_fail(text, text, 1, text);
  return nine;
}
