// Usage: run-squares squares.spv
#include "../read_file.h"
#include "launch.h"

int main(int argc, char **argv) {
  size_t size;
  void *spirv = read_file(argc == 2 ? argv[1] : "squares.spv", &size);
  launch(spirv, size, "squares");
  free(spirv);
  return 0;
}
