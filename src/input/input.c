#include "input/input.h"

#include "input/content.h"
#include "input/sniff.h"
#include "store/local.h"

#include <unistd.h>

struct input {
    const struct input_options *options;
};

struct input *input_open(const struct input_options *options, struct error *err)
{
    struct input *input = allocate(1, sizeof *input, err);

    if (input)
        input->options = options;
    return input;
}

void input_close(struct input *input)
{
    free(input);
}

static bool visit_file(const char *name, member_visitor *visit, void *context, struct error *err)
{
    struct stream *stored = strcmp(name, "-") == 0 ? fd_stream_new(STDIN_FILENO, "stdin", err)
                                                   : file_stream_open(name, err);
    struct member member = {.name = name};
    struct content content;

    if (!content_open(&content, stored, false, err))
        return false;
    member.stream = &content.bytes->stream;
    member.charset = content.unicode ? charset_utf8 : NULL;

    bool ok = sniff_kind(peek_ahead(content.bytes, CONTENT_HEAD), &member.kind, err) &&
              visit(context, &member, err);

    content_close(&content);
    return ok;
}

bool input_walk(struct input *input, member_visitor *visit, void *context, struct error *err)
{
    LIST_EACH (operand, input->options->operands)
        if (!visit_file(*operand, visit, context, err))
            return false;
    return true;
}

struct input_progress input_progress(const struct input *input)
{
    (void)input;
    return (struct input_progress){0};
}

struct operand_facts input_operand(const struct input *input, size_t index)
{
    return (struct operand_facts){input->options->operands.items[index], 0};
}
