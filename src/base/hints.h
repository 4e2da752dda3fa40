// What a compiler can be told beyond C11. None of it changes the meaning of the code.
#ifndef LLSPV_BASE_HINTS_H
#define LLSPV_BASE_HINTS_H

#ifdef __GNUC__
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
// For the rare path of a hot function, which would otherwise save that path's registers on every call.
#define OUT_OF_LINE __attribute__((noinline))
// Likewise, and it also moves the call to it out of the hot code's way.
#define RARELY_CALLED __attribute__((noinline, cold))
// For a few steps that a hot loop takes, even in a file that is compiled for size.
#define ALWAYS_INLINE inline __attribute__((always_inline))
// Takes the address as a number, since it need not be that of any object.
#define PREFETCH(address) __builtin_prefetch((const void *)(address)) // NOLINT(performance-no-int-to-ptr)
#else
#define PRINTF_LIKE(format_index, first)
#define OUT_OF_LINE
#define RARELY_CALLED
#define ALWAYS_INLINE inline
#define PREFETCH(address) ((void)(address))
#endif

#endif
