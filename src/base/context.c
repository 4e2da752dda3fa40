#include "base/context.h"

void fail_with(Context *ctx, Failure failure) {
  ctx->failure = failure;
  longjmp(*ctx->escape, 1);
}

void fail(Context *ctx, const char *format, ...) {
  Str message;
  FORMAT_ARGUMENTS(message, &ctx->arena, format);
  fail_with(ctx, (Failure){.kind = FAILURE_INPUT, .message = message.data});
}

void fail_at(Context *ctx, Position position, const char *format, ...) {
  Str message;
  FORMAT_ARGUMENTS(message, &ctx->arena, format);
  fail_with(ctx, (Failure){.kind = FAILURE_INPUT, .message = message.data, .position = position});
}

void fail_option(Context *ctx, const char *format, ...) {
  Str message;
  FORMAT_ARGUMENTS(message, &ctx->arena, format);
  fail_with(ctx, (Failure){.kind = FAILURE_OPTION, .message = message.data});
}

void fail_memory(Context *ctx) { fail_with(ctx, (Failure){.kind = FAILURE_MEMORY, .message = "out of memory"}); }

void warn(Context *ctx, const char *format, ...) {
  Str message;
  FORMAT_ARGUMENTS(message, &ctx->arena, format);
  VEC_PUSH(&ctx->arena, &ctx->warnings, message);
}
