/* Splits OpenCL C into tokens as the preprocessor does, without expanding anything. */
#ifndef CLPROBE_SOURCE_SCAN_LEXER_H
#define CLPROBE_SOURCE_SCAN_LEXER_H

#include "base/text.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE,
    /* An identifier, or a run of digits and letters. */
    TOKEN_WORD,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    /* One character of punctuation. */
    TOKEN_MARK,
};

/* A piece of a text, into which it points. */
struct token {
    /* As written, which may be with continued lines and trigraphs. */
    const char *start;
    size_t length;
    size_t line;
    enum token_kind kind;
    /* For a mark: what it stands for, so '#' for the digraph "%:". Otherwise 0. */
    char mark;
    bool first_on_line;
    /* Blanks or a comment come before it. */
    bool spaced;
};

/* A place in a text. A copy can read ahead. */
struct lexer {
    const char *at;
    size_t line;
    bool line_has_token;
    /* The one-line comment that comes just before the last token, or NULL. */
    const char *line_comment;
};

struct lexer lexer_open(const char *text);
/* Skips blanks and comments. A literal that is not closed ends with its line. */
struct token lexer_next(struct lexer *lexer);
/* The same, but it passes over the ends of lines. */
struct token lexer_next_on_any_line(struct lexer *lexer);
/* Moves to just before the first of these characters or the line's ending, past comments too. */
void lexer_skip_raw(struct lexer *lexer, const char *stops);

bool token_ends_line(const struct token *token);
/* Whether it is the # that opens a directive. */
bool starts_directive(const struct token *token);
bool is_mark_among(const struct token *token, const char *marks);
bool token_is(const struct token *token, const char *word);
/* Adds the bytes with lines joined and trigraphs replaced. */
void spell_source(struct text *text, const char *start, size_t length);
char *token_spelling(const struct token *token) NEVER_NULL;
/* Adds what a string literal stands for. */
void token_decode_string(struct text *text, const struct token *token);

/* Moves past the end of the line, if a token of it has been read. */
void skip_line(struct lexer *lexer);
/* Moves past the rest of the directive whose # has just been read. */
void skip_directive(struct lexer *lexer);
/* Adds the token, after one blank where a person would write one. */
void spell_token(struct text *text, const struct token *token);
/* Whether it is one of the words, which are separated by blanks. */
bool token_among(const struct token *token, const char *words);
bool is_kernel_keyword(const struct token *token);
/* `struct`, `union` or `enum`. */
bool is_record_keyword(const struct token *token);
/* A word that goes with a type's name, `struct` and its like included. */
bool is_type_qualifier(const struct token *token);
/* One of those that combine, as in `unsigned long int`. */
bool is_integer_word(const struct token *token);
/* `__attribute__` and its like, which a list in parentheses follows. */
bool is_attribute_keyword(const struct token *token);

#endif
