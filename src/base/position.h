// Positions in text, as people count them.
#ifndef LLSPV_BASE_POSITION_H
#define LLSPV_BASE_POSITION_H

#include "base/context.h"

typedef struct TextPlace {
  uint32_t line, column; // from 1; the column counts characters
  Str line_text;         // without its line ending
  size_t offset;         // in `line_text`
} TextPlace;

// An unknown position gives the first input. NULL if there is none.
const Input *input_at(const Context *ctx, Position position);
static inline bool is_within_text(const Input *input, Position position) { return position > input->start; }
// It counts lines from the start, so it is for messages. The position must be within the text.
TextPlace text_place(const Input *input, Position position);
// The input's name, with the line and the column if they are known.
const char *place_text(Context *ctx, Position position);

static inline bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

#endif
