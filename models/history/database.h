#pragma once

#include "models/base/error.h"

#include <QByteArray>

#include <functional>
#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace topicscope {

/// One connection to an SQLite file. After a statement has failed, the others do nothing until `takeOutcome` is called.
/// For one thread at a time.
class Database {
public:
    using Parameter = std::variant<qint64, QString, QByteArray>;

    /// A row of a query's result. Valid only during the callback that receives it.
    struct Row {
        sqlite3_stmt* statement = nullptr;

        [[nodiscard]] qint64 number(int column) const;
        [[nodiscard]] QString text(int column) const;
        [[nodiscard]] QByteArrayView bytes(int column) const;
    };

    Database(QString path, bool writable);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    /// `sql` must be a literal, because the prepared statement is kept under its address.
    void run(const char* sql, std::initializer_list<Parameter> parameters = {},
             const std::function<void(const Row&)>& visit = {});
    /// The first column of the first row. Absent if there is no row, or the value is null.
    std::optional<qint64> number(const char* sql, std::initializer_list<Parameter> parameters = {});

    [[nodiscard]] bool failed() const { return m_error.has_value(); }
    /// True once SQLite has found the file damaged. Nothing more is then written to the file, even on closing.
    [[nodiscard]] bool damaged() const { return m_damaged; }
    /// Returns the first failure since the last call, and rolls back a transaction that is still open.
    Result<> takeOutcome();

private:
    void noteFailure();

    QString m_path;
    sqlite3* m_connection = nullptr;
    std::unordered_map<const char*, sqlite3_stmt*> m_statements;
    std::optional<Error> m_error;
    bool m_damaged = false;
};

/// `detail` is SQLite's own account of the damage.
Failure damagedHistory(const QString& path, const QString& detail);

} // namespace topicscope
