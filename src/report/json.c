#include "report/json.h"

static void start_line(Json *json) {
  buffer_char(json->out, '\n');
  for (uint32_t i = 0; i < json->depth; i++) buffer_text(json->out, "  ");
}

static void start_item(Json *json, const char *key) {
  if (json->depth == 0) return;
  if (!json->is_empty) buffer_char(json->out, ',');
  json->is_empty = false;
  start_line(json);
  if (key) buffer_format(json->out, "\"%s\": ", key);
}

void json_open(Json *json, const char *key, char bracket) {
  start_item(json, key);
  buffer_char(json->out, bracket);
  json->depth++;
  json->is_empty = true;
}

void json_close(Json *json, char bracket) {
  json->depth--;
  if (!json->is_empty) start_line(json);
  json->is_empty = false;
  buffer_char(json->out, bracket);
  if (json->depth == 0) buffer_char(json->out, '\n');
}

// The length of the well-formed sequence of several bytes that starts the text, or 0.
static size_t utf8_length(Str text) {
  static const uint32_t smallest[] = {0x80, 0x800, 0x10000};
  uint32_t code = (unsigned char)text.data[0];
  size_t length = code >= 0xF8 ? 0 : code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : code >= 0xC0 ? 2 : 0;
  if (length == 0 || length > text.size) return 0;
  code &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    uint32_t byte = (unsigned char)text.data[i];
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest[length - 2] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

void json_str(Json *json, const char *key, Str text) {
  start_item(json, key);
  buffer_char(json->out, '"');
  while (text.size) {
    unsigned char c = (unsigned char)text.data[0];
    size_t length = c < 0x80 ? 1 : utf8_length(text);
    if (c == '"' || c == '\\')
      buffer_format(json->out, "\\%c", c);
    else if (c < ' ' || c == 0x7F || length == 0)
      buffer_format(json->out, "\\u%04x", length ? c : 0xFFFDU);
    else
      buffer_str(json->out, str_take(text, length));
    text = str_drop(text, length ? length : 1);
  }
  buffer_char(json->out, '"');
}

void json_number(Json *json, const char *key, uint64_t number) {
  start_item(json, key);
  buffer_unsigned(json->out, number);
}

void json_signed(Json *json, const char *key, int64_t number) {
  start_item(json, key);
  buffer_signed(json->out, number);
}

void json_bool(Json *json, const char *key, bool value) {
  start_item(json, key);
  buffer_text(json->out, value ? "true" : "false");
}
