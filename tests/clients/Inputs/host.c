// Prints what the runners do for the function `program`.
#include <stdio.h>

unsigned program(unsigned id, unsigned n);

int main(void) {
  printf("main[0]:");
  for (unsigned id = 0; id < 16; id++) printf(" %u", program(id, 9));
  printf("\n");
}
