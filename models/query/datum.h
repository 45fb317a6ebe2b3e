#pragma once

#include "models/formats/json_picker.h"
#include "models/query/sqlite.h"

namespace topicscope::sql {

/// A value on its way to SQLite. It borrows its bytes.
struct Datum {
    /// One of SQLite's five types.
    int type = SQLITE_NULL;
    std::int64_t whole = 0;
    double real = 0;
    std::string_view bytes;

    static Datum ofNumber(std::int64_t whole) { return {SQLITE_INTEGER, whole}; }
    static Datum ofText(std::string_view text) { return {.type = SQLITE_TEXT, .bytes = text}; }
    /// As SQLite's ->> does, except that a whole number beyond 64 bits keeps its digits, as text.
    static Datum ofJson(const std::optional<PickedJson>& picked);
    /// The same, as CAST(… AS TEXT) would turn it.
    static Datum ofJsonAsText(const std::optional<PickedJson>& picked);

    void giveAsResult(sqlite3_context* context) const;
    /// The bytes must last until the statement has run.
    void bindTo(sqlite3_stmt* statement, int parameter) const;
};

/// The right side of -> or ->>.
struct FieldPath {
    JsonPath steps;
    /// A name with dots, which is tried as one member's name first.
    JsonPath wholeName;

    /// Takes SQLite's `$.a."b c"[0][#-1]`, or a member's name.
    static std::optional<FieldPath> parse(std::string_view text);

    [[nodiscard]] std::optional<PickedJson> pickFrom(JsonPicker& picker) const;
    bool operator==(const FieldPath&) const = default;
};

} // namespace topicscope::sql
