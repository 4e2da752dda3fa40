// unit-definitions MODULE.ll LIBRARY.bc NAME: links the library as a pass does, then declares the function NAME with
// the type float(float), links it again, and prints the module.
#include "check.h"
#include "ir/verify.h"
#include "link/link.h"
#include "llvm/llvm.h"

static void *reallocate(void *user_data, void *memory, size_t size) {
  (void)user_data;
  if (size) return realloc(memory, size);
  free(memory);
  return NULL;
}

static Str read_file(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  CHECK(file);
  Buffer bytes = {.arena = arena};
  for (int c; (c = getc(file)) != EOF;) buffer_char(&bytes, (char)c);
  fclose(file);
  return buffer_finish(&bytes);
}

int main(int argc, char **argv) {
  CHECK(argc == 4);
  Context ctx = {
      .arena.ctx = &ctx, .code.ctx = &ctx, .scratch.ctx = &ctx, .reallocate = reallocate, .options.llvm_version = 22};
  Module *m = module_new(&ctx);
  read_text(m, read_file(m->arena, argv[1]));
  verify_input(m);
  Str library = read_file(m->arena, argv[2]);
  link_definitions(m, library);
  arena_reset(m->scratch);
  function_new(m, str_of(argv[3]), type_function(m, m->f32, &m->f32, 1, false));
  link_definitions(m, library);
  verify_lowered(m);
  Buffer text = {.arena = m->arena};
  write_text(m, &text);
  fputs(buffer_finish(&text).data, stdout);
  arena_destroy(&ctx.arena);
  arena_destroy(&ctx.code);
  arena_destroy(&ctx.scratch);
  return 0;
}
