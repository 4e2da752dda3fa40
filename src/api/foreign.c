// Recognises the files that people pass by mistake, to say what to do instead.
#include "api/compiler.h"

#define MAKE_IR "make IR with clang --target=spirv64 -c -emit-llvm"
#define WIDE_TEXT "this text is UTF-16 or UTF-32; save it as UTF-8"

const char *identify_foreign_file(Str input) {
  if (input.size == 0) return "the file is empty; check the step that wrote it";
  if (str_starts_with(input, "\177ELF") || str_starts_with(input, "\xCF\xFA\xED\xFE") ||
      str_starts_with(input, "MZ\x90") || str_starts_with(input, "\x64\x86"))
    return "this is an object file or a program, not LLVM IR; " MAKE_IR;
  if (str_starts_with(input, "!<arch>\n")) return "this is an archive; extract its members, and pass those";
  if (str_starts_with(input, "DXBC"))
    return "this is a DirectX container; compile the HLSL for a spirv-unknown-vulkan triple, with -emit-llvm";
  if (str_starts_with(input, "\x1F\x8B") || str_starts_with(input, "\x28\xB5\x2F\xFD") ||
      str_starts_with(input, "PK\3\4") || str_starts_with(input, "\3757zXZ"))
    return "this file is compressed; unpack it first";
  if (str_starts_with(input, "\xFF\xFE") || str_starts_with(input, "\xFE\xFF")) return WIDE_TEXT;
  bool alternates = input.size >= 4 && !input.data[0] != !input.data[1] && !input.data[0] == !input.data[2] &&
                    !input.data[1] == !input.data[3];
  return alternates ? WIDE_TEXT : NULL;
}

// The first line that is neither blank nor a comment, without its indentation.
static Str first_statement(Str text) {
  str_eat(&text, "\xEF\xBB\xBF");
  while (text.size) {
    Str line = str_split(&text, '\n');
    while (str_eat(&line, " ") || str_eat(&line, "\t") || str_eat(&line, "\r")) continue;
    if (line.size && line.data[0] != ';') return line;
  }
  return text;
}

const char *identify_foreign_text(Str input, Str name) {
  Str line = first_statement(input), suffix = name;
  if (str_starts_with(line, "OpCapability")) return "this is SPIR-V assembly; assemble it with spirv-as first";
  while (name.size) suffix = str_split(&name, '.');
  if (str_is(suffix, "hlsl"))
    return "this is HLSL source, not LLVM IR; make IR with clang --target=spirv1.6-unknown-vulkan1.3-compute -c "
           "-emit-llvm";
  bool is_source = str_is_one_of(suffix, "c cl clcpp cc cpp cxx h hpp cu hip") || str_starts_with(line, "#") ||
                   str_starts_with(line, "//") ||
                   str_is_one_of(str_split(&line, ' '), "kernel __kernel void int static typedef struct extern const");
  if (is_source) return "this is source code, not LLVM IR; " MAKE_IR;
  return memchr(input.data, 0, input.size < 256 ? input.size : 256)
             ? "this is a binary file, but neither LLVM bitcode nor SPIR-V"
             : NULL;
}
