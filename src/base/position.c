#include "base/position.h"

#include "base/bits.h"

const Input *input_at(const Context *ctx, Position position) {
  if (!ctx->inputs.count) return NULL;
  uint32_t index = ctx->inputs.count - 1;
  while (index && ctx->inputs.items[index].start > position) index--;
  return &ctx->inputs.items[index];
}

TextPlace text_place(const Input *input, Position position) {
  Str text = input->bytes;
  const char *at = text.data + min_u64(position - input->start - 1, text.size);
  str_eat(&text, "\xEF\xBB\xBF");
  TextPlace place = {.line = 1, .column = 1, .line_text = str_split(&text, '\n')};
  for (; text.size && place.line_text.data + place.line_text.size < at; place.line++)
    place.line_text = str_split(&text, '\n');
  str_eat_suffix(&place.line_text, "\r");
  if (place.line_text.size && at > place.line_text.data)
    place.offset = (size_t)min_u64((size_t)(at - place.line_text.data), place.line_text.size);
  for (size_t i = 0; i < place.offset; i++) place.column += !continues_character(place.line_text.data[i]);
  return place;
}

const char *place_text(Context *ctx, Position position) {
  const Input *input = input_at(ctx, position);
  if (!is_within_text(input, position)) return input->name;
  TextPlace place = text_place(input, position);
  return str_format(&ctx->arena, "%s:%u:%u", input->name, (unsigned)place.line, (unsigned)place.column).data;
}
