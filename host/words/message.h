// What a finding says: a key into the catalogue (host/words/en/), and named arguments for its wording.
//
// A catalogue entry:
//     [copy.corrupt]
//     summary: {wrong} bytes came back changed, the first at offset {offset}
//     fix: Prose, on one line however long. Views wrap it.
//       A line that starts with two spaces is a further line of the same field.
//       $ a line that starts with "$ " is a command, which views never wrap
//
// {name} gives an argument as text, {name:q} quoted for a POSIX shell. {name:lines} keeps the argument's
// line breaks, for a compiler's output or a list; the other forms spell every control character out.
// {@key} gives the same field of another entry, for advice that several share. A line is left out when it
// has an argument marked {name:?} that is empty; markers combine, as in {name:?q}. {name:if} is such a
// condition alone, and adds no text. A line that starts with "+" goes on from the line before it. {{ is a
// brace.
//
// A message with the argument MESSAGE_WINDOWS, which every entry gets on Windows, takes a field
// from [windows/KEY] where there is one, and quotes {name:q} for that shell.
//
// host/words/zh/ has the same entries in Chinese. Text that is SAVED is English, and comes from message_word.
// Text that is SHOWN is in the user's language (words/language.h). A view gets it from:
//     message_say, page_word   for a Message
//     entry_say                for an entry of a result (result/entry.h); finding_say for one as JSON
//     phrase_say               for English that C composed and the result holds as it is (words/phrase.h)
#pragma once

#include "base/arena.h"
#include "base/text.h"

#define MESSAGE_WINDOWS "windows_shell" // "cmd" or "powershell"

enum {
    MESSAGE_CAPACITY = 8192
};

// Owns nothing, so it can be returned, copied and dropped freely. A zeroed Message says nothing.
typedef struct {
    const char *key;                  // a string literal, or text that outlives the message
    char arguments[MESSAGE_CAPACITY]; // name NUL value NUL ..., up to an empty name
} Message;

// `arguments` names each value and gives its printf format, separated by spaces:
//     message_with("copy.corrupt", "wrong=%zu offset=0x%zx", wrong, offset)
// Values may hold anything. One that does not fit is cut, and ends in "...".
Message message_with(const char *key, const char *arguments, ...) PRINTF_LIKE(2, 3);
Message message_of(const char *key);
void message_add(Message *message, const char *name, const char *value);

// Call last, on a message that has the English summary or fix of `quoted` among its values. It keeps the key
// and arguments of `quoted` too, if there is room, so that those values can be shown in another language.
void message_quote(Message *message, const Message *quoted);
// The message `key`, whose one argument `name` is the summary of `quoted`.
Message message_around(const char *key, const char *name, const Message *quoted);
// What message_quote kept. It says nothing if that was never called, and does not outlive `message`.
Message message_quoted(const Message *message);

// NULL when it has none of that name.
const char *message_argument(const Message *message, const char *name);
// Steps through the arguments. Start with *name == NULL; false after the last.
bool message_next_argument(const Message *message, const char **name, const char **value);

// The English wording of a field, "summary" or "fix". NULL when the entry has no such field. A key or an
// argument that is missing shows as itself in braces, and tests/ holds the sources against the catalogue.
char *message_word(Arena *arena, const Message *message, const char *field);
// The same in the chosen language, or in English where that language lacks the entry.
char *message_say(Arena *arena, const Message *message, const char *field);
