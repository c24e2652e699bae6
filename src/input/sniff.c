#include "input/sniff.h"

#include "input/captured.h"

#include "input/content.h"

/* A file with this much before any rows is taken to have some. */
#define OUTLINE_LIMIT (16 * MiB)
/* No dump has a value, and so a NUL, this early. */
#define TEXT_PREFIX 16

static struct view after(struct view text, size_t len)
{
    return view_between(text.data + len, view_end(text));
}

struct view sniff_take_line(struct view *text)
{
    const char *end = memchr(text->data, '\n', text->len);
    struct view line = view_between(text->data, end ? end + 1 : view_end(*text));

    *text = after(*text, line.len);
    return view_trim(line);
}

/* In any letter case. */
static bool opens_with(struct view text, const char *word)
{
    return view_is((struct view){text.data, min_size(text.len, strlen(word))}, word);
}

static bool opens_with_any(struct view text, const char *const *words)
{
    while (*words && !opens_with(text, *words))
        words++;
    return *words != NULL;
}

#define OPENS_WITH(text, ...) opens_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* The readers judge these lines. */
static struct view past_messages(struct view head)
{
    for (size_t len; (len = captured_message_len(head = view_trim(head))) > 0;)
        head = view_between(head.data + len, view_end(head));
    return head;
}

static const char *binary_format(struct view head)
{
    const struct {
        struct view magic;
        const char *what;
    } formats[] = {
        {VIEW("SQLite format 3\0"), "an SQLite database"},
        {VIEW("PGDMP\1"), "a PostgreSQL dump"},
        {VIEW("TAPE\0"), "an SQL Server backup"},
        {VIEW("\xFE\x62in"), "a binary log"},
        {VIEW("XBSTCK01"), "an xbstream physical backup; restore it to a server and dump that"},
        {VIEW("PAR1\x15"), "a Parquet file"},
        {VIEW("%PDF-1."), "a PDF document"},
        {VIEW("7z\xBC\xAF\x27\x1C"), "a 7-Zip archive; pipe it through '7z x -so'"},
        {VIEW("Rar!\x1A\x07"), "a RAR archive; unpack it first"},
        {VIEW("\x04\x22\x4D\x18"), "LZ4 data; pipe it through 'lz4 -dc'"},
        {VIEW("LZIP\1"), "lzip data; pipe it through 'lzip -dc'"},
        {VIEW("\x89LZO\0"), "lzop data; pipe it through 'lzop -dc'"},
        {VIEW("\x1F\x9D\x90"), "the output of compress; pipe it through 'gzip -dc'"},
        {VIEW("Salted__"), "encrypted by OpenSSL; decrypt it first"},
        {VIEW("age-encryption.org/"), "encrypted by age; decrypt it first"},
        {VIEW("-----BEGIN PGP MESSAGE"), "encrypted by OpenPGP; decrypt it first"},
        {VIEW("version https://git-lfs"), "a Git LFS pointer; fetch the file with 'git lfs pull'"},
    };

    for (size_t i = 0; i < ARRAY_LEN(formats); i++)
        if (head.len >= formats[i].magic.len &&
            memcmp(head.data, formats[i].magic.data, formats[i].magic.len) == 0)
            return formats[i].what;
    return NULL;
}

static bool is_html(struct view text)
{
    return OPENS_WITH(text, "<!DOCTYPE html", "<html", "<head>", "<body", "<br", "<title>");
}

/* Only the lines before any rows count, as a value may hold anything. */
static const char *foreign_sql(struct view text)
{
    while (text.len > 0) {
        struct view line = sniff_take_line(&text);

        if (OPENS_WITH(line, "-- PostgreSQL database", "SET standard_conforming_strings",
                       "SELECT pg_catalog.", "SET statement_timeout"))
            return "a PostgreSQL dump";
        if (OPENS_WITH(line, "PRAGMA foreign_keys"))
            return "an SQLite dump";
        if (OPENS_WITH(line, "USE [", "SET ANSI_NULLS ", "CREATE TABLE [dbo]", "INSERT [dbo]"))
            return "an SQL Server script";
        if (OPENS_WITH(line, "INSERT", "REPLACE", "/*!", "-- MySQL", "-- MariaDB") ||
            memchr(line.data, '\'', line.len))
            break;
    }
    return NULL;
}

static const char *foreign_format(struct view head)
{
    struct view text = view_trim(head);
    const char *what = binary_format(head);

    if (what)
        return what;
    if (memchr(head.data, 0, min_size(head.len, TEXT_PREFIX)))
        return "binary data, such as a server's own .ibd, .frm or .MYD file";
    if (is_html(text) || (opens_with(text, "<?xml") && !view_contains(text, "<mysqldump") &&
                          view_contains(text, "<html")))
        return "an HTML page, such as a failed download leaves";
    if (OPENS_WITH(text, "{", "[{"))
        return "JSON";
    return foreign_sql(text);
}

static bool fail_foreign(const char *what, struct error *err)
{
    return fail_input(err, "not a MySQL dump: this is %s", what);
}

bool sniff_kind(struct view head, enum member_kind *kind, struct error *err)
{
    const char *what = foreign_format(head);

    *kind = opens_with(past_messages(head), "<") ? MEMBER_XML : MEMBER_SQL;
    return !what || fail_foreign(what, err);
}

bool sniff_text(struct view head, struct error *err)
{
    const char *what = binary_format(head);

    if (!what && opens_with(view_trim(head), "<!DOCTYPE html"))
        what = "an HTML page";
    return !what || fail_foreign(what, err);
}

static bool is_xml_dump(struct view text)
{
    return OPENS_WITH(text, "<?xml", "<mysqldump") && view_contains(text, "<mysqldump");
}

bool sniff_is_dump(struct view head)
{
    struct view text = past_messages(head);

    return is_xml_dump(text) || OPENS_WITH(text, "-- MySQL dump ", "-- MariaDB dump ", "/*M!999999",
                                           "/*!999999", "/*!40101 SET ", "-- phpMyAdmin SQL Dump");
}

struct banner sniff_banner(struct view head)
{
    static const char label[] = "    Database: ";
    struct banner banner = {0};

    while (head.len > 0) {
        struct view line = sniff_take_line(&head);
        const char *named = memmem(line.data, line.len, label, strlen(label));

        banner.crlf |= view_end(line) < head.data && *view_end(line) == '\r';
        banner.mariadb |= opens_with(line, "-- Server version") && view_contains(line, "MariaDB");
        if (OPENS_WITH(line, "-- MySQL dump ", "-- MariaDB dump "))
            banner.present = true;
        else if (opens_with(line, "-- Host: ") && named)
            banner.database = view_between(named + strlen(label), view_end(line));
        else if (opens_with(line, "/*!40103 SET TIME_ZONE='+00:00'"))
            banner.utc = true;
        else if (opens_with(line, "CREATE "))
            break;
    }
    return banner;
}

static void outline_statement(struct outline *outline, struct view text)
{
    if (OPENS_WITH(text, "INSERT ", "REPLACE ", "<table_data"))
        outline->has_rows = true;
    else if (OPENS_WITH(text, "CREATE TABLE", "CREATE OR REPLACE TABLE", "<table_structure"))
        outline->creates_table = true;
    else if (OPENS_WITH(text, "CREATE DATABASE", "CREATE SCHEMA"))
        outline->creates_database = true;
}

/* A statement is looked for at the start of each line and after each semicolon, but not in stored
 * programs, whose INSERTs are not rows. */
static void outline_statements(struct outline *outline, struct view text)
{
    bool in_program = false;

    while (text.len > 0 && !outline->has_rows) {
        struct view line = sniff_take_line(&text);

        if (opens_with(line, "DELIMITER "))
            in_program = !view_is(line, "DELIMITER ;");
        while (!in_program && !outline->has_rows && !opens_with(line, "--")) {
            const char *end = memchr(line.data, ';', line.len);

            outline_statement(outline, line);
            if (!end)
                break;
            line = view_trim(view_between(end + 1, view_end(line)));
        }
    }
}

struct outline sniff_outline(struct peek *bytes)
{
    struct view head = peek_ahead(bytes, CONTENT_HEAD);
    struct view text = past_messages(head), rest = text;
    struct view first = sniff_take_line(&rest);
    struct outline outline = {
        .dump = is_xml_dump(text) || OPENS_WITH(text, "--", "/*", "# ", "#\n", "SET ", "USE ",
                                                "DROP ", "CREATE ", "LOCK ", "INSERT "),
        /* Other programs leave a space before the end of the comment. */
        .mydumper = opens_with(first, "/*!40101 SET NAMES ") && view_ends_with(first, "*/;") &&
                    !view_ends_with(first, " */;"),
    };

    for (size_t want = CONTENT_HEAD; !outline.has_rows; want *= 4) {
        head = peek_ahead(bytes, want);
        outline_statements(&outline, head);
        if (head.len < want || memchr(head.data, 0, TEXT_PREFIX))
            break;
        outline.has_rows |= want >= OUTLINE_LIMIT;
    }
    return outline;
}
