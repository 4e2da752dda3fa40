// Writes JSON, one item a line. A key is NULL for an item of an array.
#ifndef LLSPV_REPORT_JSON_H
#define LLSPV_REPORT_JSON_H

#include "base/buffer.h"

typedef struct Json {
  Buffer *out;
  uint32_t depth;
  bool is_empty; // the innermost open object or array
} Json;

// `bracket` is one of "{[" to open, and of "}]" to close.
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
// Bytes that are not UTF-8 become U+FFFD.
void json_str(Json *json, const char *key, Str text);
static inline void json_text(Json *json, const char *key, const char *text) { json_str(json, key, str_of(text)); }
void json_number(Json *json, const char *key, uint64_t number);
void json_signed(Json *json, const char *key, int64_t number);
void json_bool(Json *json, const char *key, bool value);

#endif
