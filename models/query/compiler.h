#pragma once

#include "models/query/field_uses.h"
#include "models/query/topic_tables.h"

namespace topicscope::sql {

/// A statement that is ready to run.
struct Compiled {
    Statement statement;
    QStringList columnNames;
    QStringList hints;
    /// Whether a join has no index to use.
    bool comparesAllPairs = false;
};

/// Prepares a statement on a connection that can do nothing but read the statement's topics.
class Compiler {
public:
    /// The compiler guards the connection, so it must last as long as the statement does.
    Compiler(sqlite3* connection, Columns& columns, TopicTables& tables);
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;

    /// Call once.
    Result<Compiled> compile(Tokens tokens, Cluster& cluster, const Metadata& metadata, const TimeBasis& basis);

private:
    Result<> createTables(const QStringList& names, const std::function<const Topic*(const QString&)>& topicNamed);
    Result<> lockDown();
    int authorize(int action, const char* first, const char* second);
    /// Also counts the statement's references to the topics' columns.
    Result<Statement> prepareCounting(const QString& text);
    [[nodiscard]] std::vector<FieldUse> replaceable(const Tokens& tokens, const std::vector<FieldUse>& uses);
    /// Returns the statement with hidden columns in place of as many fields as can be.
    [[nodiscard]] QString withFieldColumns(const Tokens& tokens, const std::vector<FieldUse>& uses, int resultColumns);
    [[nodiscard]] Error explain(const Error& error, const QString& text) const;

    sqlite3* m_connection;
    Columns& m_columns;
    TopicTables& m_tables;
    QStringList m_tableNames;
    int m_topicReferences = 0;
};

} // namespace topicscope::sql
