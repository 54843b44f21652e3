#include "cli/output.h"

#include "os/clock.h"
#include "os/system.h"

#include <string.h>

// Other bytes are spelled +XX, so that two hosts never share a name.
static void add_host(Text *text, const char *host) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (const char *at = host; *at; at++) {
        bool is_inner = at > host && at[1];
        if (strchr(plain, *at) || (is_inner && strchr(".-", *at)))
            text_add_n(text, at, 1);
        else
            text_add_format(text, "+%02X", (unsigned char)*at);
    }
    text_add(text, *host ? "" : "unnamed");
}

static void add_time(Text *text, const char *time) {
    for (const char *at = time; *at; at++)
        text_add_n(text, at, strchr("0123456789TZ", *at) != NULL);
}

char *output_name(Arena *arena, const char *name, const char *host, const char *time) {
    Text text = {0};
    for (const char *at = name; *at; at++) {
        bool is_field = at[0] == '%' && at[1] && strchr("ht%", at[1]);
        at += is_field;
        if (is_field && *at == 'h')
            add_host(&text, host);
        else if (is_field && *at == 't')
            add_time(&text, time);
        else
            text_add_n(&text, at, 1);
    }
    char *expanded = arena_copy(arena, text_string(&text));
    text_free(&text);
    return expanded;
}

void output_expand_names(Arguments *arguments) {
    static const Option options[] = {OPTION_JSON, OPTION_HTML, OPTION_OUTPUT, OPTION_JOURNAL, OPTION_SAVE};
    const char *host = os_host(arguments->arena).name, *time = os_utc_time(arguments->arena);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (arguments->values[options[i]])
            arguments->values[options[i]] =
                output_name(arguments->arena, arguments->values[options[i]], host, time);
}
