/* Reads decimal digits eight at a time, from padded memory. */
#pragma once

#include "base/view.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

extern const uint64_t powers_of_ten[20];

/* Takes eight characters xor '0'; the result is zero in just those bytes that are digits. */
static inline uint64_t non_digits(uint64_t values)
{
    return (((values & EACH_BYTE(0x7F)) + EACH_BYTE(0x76)) | values) & EACH_BYTE(0x80);
}

/* Each byte becomes the two-digit number that starts at it. */
static inline uint64_t digit_pairs(uint64_t values)
{
    return values * 10 + (values >> 8);
}

/* The number whose first digit is in the lowest byte. */
static inline uint64_t eight_digits(uint64_t values)
{
    uint64_t pairs = digit_pairs(values) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;

    return (fours * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* Appends the run of digits at `at` to `*number` and returns its end. Past 19 digits in all the
 * number wraps, so the caller must look at the count. */
static ALWAYS_INLINE const char *read_digits(const char *at, uint64_t *number)
{
    for (;; at += 8) {
        uint64_t values = load_u64(at) ^ EACH_BYTE('0'), others = non_digits(values);
        unsigned count = (others ? (unsigned)__builtin_ctzll(others) : 64) / 8;
        unsigned half_shift = 32 - 4 * count; /* as one shift by 64 is undefined */

        *number = *number * powers_of_ten[count] + eight_digits(values << half_shift << half_shift);
        if (LIKELY(!is_digit(at[count])))
            return at + count;
    }
}
