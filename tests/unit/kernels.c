// What the API says of kernels on Vulkan.
//
//   unit-kernels FILE [OPTION=VALUE...]     with options by their numbers
#include "check.h"

#include <llspv.h>
#include <string.h>

static void print_number(const char *name, uint32_t number) {
  if (number != LLSPV_NONE) printf(" %s=%u", name, (unsigned)number);
}

#define PRINT(record, field) print_number(#field, (record)->field)

static void print_triple(const char *name, const uint32_t numbers[3], uint32_t absent) {
  if (numbers[0] != absent)
    printf(" %s=%u,%u,%u", name, (unsigned)numbers[0], (unsigned)numbers[1], (unsigned)numbers[2]);
}

static void print_argument(const llspv_argument *a) {
  static const char *const kinds[] = {"buffer",  "pushed",  "stored", "uniform",  "local",
                                      "sampled", "storage", "texels", "rwtexels", "sampler"};
  printf("  %s: %s%s", a->name, kinds[a->kind], a->is_address ? " address" : "");
  PRINT(a, set), PRINT(a, binding), PRINT(a, offset), PRINT(a, size_id);
  if (a->size) PRINT(a, size);
  PRINT(a, channel_order_offset), PRINT(a, channel_data_type_offset), PRINT(a, mask_offset);
  putchar('\n');
}

static void print_buffers(const llspv_kernel *k) {
  for (size_t i = 0; i < k->literal_sampler_count; i++) printf("  sampler %#x\n", (unsigned)k->literal_samplers[i]);
  for (size_t i = 0; i < k->variable_count; i++) {
    const llspv_variable *v = &k->variables[i];
    int first = v->offset < k->initial_size ? ((const unsigned char *)k->initial_bytes)[v->offset] : 0;
    printf("  variable %s: %u+%u starts with %d\n", v->name, (unsigned)v->offset, (unsigned)v->size, first);
  }
  for (size_t i = 0; k->printf_set != LLSPV_NONE && i < k->format_count; i++) {
    printf("  format '%s'", k->formats[i].text);
    for (size_t j = 0; j < k->formats[i].size_count; j++) printf(" %d", k->formats[i].sizes[j]);
    putchar('\n');
  }
}

static void print_kernel(const llspv_kernel *k) {
  printf("%s:", k->name);
  PRINT(k, push_constant_bytes), PRINT(k, variable_set), PRINT(k, variable_bytes), PRINT(k, printf_set);
  if (k->subgroup_size) PRINT(k, subgroup_size);
  print_triple("required_local_size", k->required_local_size, 0);
  printf("\n  launch:");
  print_triple("local_size_ids", k->local_size_ids, LLSPV_NONE);
  print_triple("global_offset_ids", k->global_offset_ids, LLSPV_NONE);
  PRINT(k, work_dim_id), PRINT(k, first_id_offset), PRINT(k, first_group_offset), PRINT(k, global_offset_offset);
  PRINT(k, global_size_offset), PRINT(k, group_count_offset), PRINT(k, enqueued_local_size_offset);
  putchar('\n');
  for (size_t i = 0; i < k->argument_count; i++) print_argument(k->arguments[i]);
  print_buffers(k);
}

int main(int argc, char **argv) {
  static char input[1 << 16];
  FILE *file = fopen(argv[1], "rb");
  CHECK(file);
  size_t size = fread(input, 1, sizeof input, file);
  fclose(file);
  llspv_compiler *c = llspv_create();
  CHECK(llspv_set(c, LLSPV_OPTION_TARGET, "spirv1.6-vulkan1.3-compute") == LLSPV_OK);
  for (int i = 2; i < argc; i++)
    CHECK(llspv_set(c, (llspv_option)strtol(argv[i], NULL, 10), strchr(argv[i], '=') + 1) == LLSPV_OK);
  llspv_status status = llspv_compile(c, argv[1], input, size);
  memset(input, 0, size); // nothing may point into it
  printf("status %d, %u kernels\n", (int)status, (unsigned)llspv_kernel_count(c));
  for (size_t i = 0; i < llspv_kernel_count(c); i++) print_kernel(llspv_kernel_at(c, i));
  CHECK(!llspv_kernel_at(c, llspv_kernel_count(c)));
  CHECK(llspv_set(c, LLSPV_OPTION_TARGET, NULL) == LLSPV_OK && llspv_kernel_count(c) == 0);
  llspv_destroy(c);
  return 0;
}
