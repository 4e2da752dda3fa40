// Positions in text, as people count them.
#ifndef LLSPV_BASE_POSITION_H
#define LLSPV_BASE_POSITION_H

#include "base/context.h"

typedef struct TextPlace {
  uint32_t line, column; // from 1; the column counts characters
  Str line_text;         // without its line ending
  size_t offset;         // in `line_text`
} TextPlace;

// It counts lines from the start, so it is for messages. The position must not be 0.
TextPlace text_place(Str text, Position position);

static inline bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

#endif
