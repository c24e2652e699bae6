#include "base/utf8.h"

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

size_t utf8_decode(const char *text, size_t len, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char lead = (unsigned char)text[0];
    size_t needed = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;

    *code = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xC0 || lead > 0xF4 || len < needed)
        return 0;
    *code &= 0x7FU >> needed;
    for (size_t i = 1; i < needed; i++) {
        if (!is_continuation(text[i]))
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }

    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;

    return *code < least[needed] || *code > 0x10FFFF || surrogate ? 0 : needed;
}

char *utf8_encode(char *out, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

    *out++ = (char)(lead[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

size_t utf8_prefix_len(const char *text, size_t len, size_t count)
{
    for (size_t at = 0; at < len; at++)
        if (!is_continuation(text[at]) && count-- == 0)
            return at;
    return len;
}
