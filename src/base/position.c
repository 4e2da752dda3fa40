#include "base/position.h"

#include "base/bits.h"

TextPlace text_place(Str text, Position position) {
  const char *at = text.data + min_u64(position - 1, text.size);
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
