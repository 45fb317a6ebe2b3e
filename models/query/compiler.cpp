#include "models/query/compiler.h"

#include "models/query/hints.h"
#include "models/query/topic_module.h"

namespace topicscope::sql {
namespace {

/// SQL ignores the letter case of names, and brokers do not.
const Topic* findTopic(Cluster& cluster, const Metadata& metadata, const QString& typed)
{
    const QString name = cluster.fullName(typed);
    if (const Topic* exact = metadata.find(name)) {
        return exact;
    }
    const auto alike = [&](const Topic& topic) { return topic.name.compare(name, Qt::CaseInsensitive) == 0; };
    return std::ranges::count_if(metadata.topics, alike) == 1 ? &*std::ranges::find_if(metadata.topics, alike)
                                                              : nullptr;
}

QStringList distinctColumnNames(sqlite3_stmt* statement)
{
    QStringList names;
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const QString given = QString::fromUtf8(sqlite3_column_name(statement, column));
        QString name = given;
        for (int count = 2; names.contains(name); ++count) {
            name = given + ':' + QString::number(count);
        }
        names.append(name);
    }
    return names;
}

} // namespace

Compiler::Compiler(sqlite3* connection, Columns& columns, TopicTables& tables)
    : m_connection(connection), m_columns(columns), m_tables(tables)
{
}

Result<Compiled> Compiler::compile(Tokens tokens, Cluster& cluster, const Metadata& metadata, const TimeBasis& basis)
{
    const auto topicNamed = [&](const QString& name) { return findTopic(cluster, metadata, name); };
    const QStringList names = tokens.quoteTopics([&](const QString& name) { return topicNamed(name) != nullptr; });
    const QString asWritten = tokens.joined();
    if (const auto folded = tokens.foldTimes(basis); !folded) {
        return Failure(folded.error());
    }
    const std::vector<FieldUse> uses = findFieldUses(tokens, m_columns);
    if (const auto ready = createTables(names, topicNamed).and_then([this] { return lockDown(); }); !ready) {
        return Failure(ready.error());
    }
    // Errors and the names of columns come from the user's own text.
    const auto original = prepareCounting(asWritten);
    if (!original) {
        return Failure(explain(original.error(), asWritten));
    }
    const QStringList columnNames = distinctColumnNames(original->get());
    const QString text = withFieldColumns(tokens, uses, static_cast<int>(columnNames.size()));
    return choosePlans(m_connection, text, m_tables).and_then([&](bool comparesAllPairs) {
        return prepare(m_connection, text).map([&](Statement statement) {
            return Compiled{std::move(statement), columnNames, hintsOn(tokens), comparesAllPairs};
        });
    });
}

Result<> Compiler::createTables(const QStringList& names, const std::function<const Topic*(const QString&)>& topicNamed)
{
    addTopicModule(m_connection, m_tables);
    QHash<QString, QString> topicsByFoldedName;
    for (const QString& name : names) {
        const Topic& topic = *topicNamed(name);
        if (const QString other = topicsByFoldedName.value(name.toLower()); !other.isEmpty()) {
            if (other == topic.name) {
                continue;
            }
            return invalid(QString("SQL cannot tell the topics '%1' and '%2' apart.").arg(other, topic.name),
                           "Query one of them at a time.");
        }
        const size_t table = m_tables.add(topic);
        if (table >= limits::sqlTopics) {
            return invalid(QString("A query can read at most %1 topics.").arg(limits::sqlTopics));
        }
        if (auto created = createTopicTable(m_connection, name, table); !created) {
            return created;
        }
        topicsByFoldedName.insert(name.toLower(), topic.name);
        m_tableNames.append(name);
    }
    return {};
}

Result<> Compiler::lockDown()
{
    // Text in double quotes would otherwise pass for a string wherever a column is mistyped.
    sqlite3_db_config(m_connection, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_db_config(m_connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    std::array<const char*, 4> kept{"topic", "json_each", "json_tree", nullptr};
    sqlite3_drop_modules(m_connection, kept.data());
    // Their first use looks like a change of the schema, which is about to be forbidden.
    return execute(m_connection, "SELECT 1 FROM json_each('[]'), json_tree('[]')").map([this] {
        sqlite3_set_authorizer(
            m_connection,
            [](void* self, int action, const char* first, const char* second, const char*, const char*) {
                return static_cast<Compiler*>(self)->authorize(action, first, second);
            },
            this);
    });
}

int Compiler::authorize(int action, const char* first, const char* second)
{
    if (action == SQLITE_READ) {
        m_topicReferences += qstrlen(second) > 0 && m_tableNames.contains(QString::fromUtf8(first)) ? 1 : 0;
        return SQLITE_OK;
    }
    if (action == SQLITE_FUNCTION) {
        return qstricmp(second, "load_extension") == 0 || qstrnicmp(second, "fts", 3) == 0 ? SQLITE_DENY : SQLITE_OK;
    }
    return action == SQLITE_SELECT || action == SQLITE_RECURSIVE ? SQLITE_OK : SQLITE_DENY;
}

Result<Statement> Compiler::prepareCounting(const QString& text)
{
    m_topicReferences = 0;
    return prepare(m_connection, text);
}

/// Where `value` is a subquery's column, the hidden column is either unknown, or is found in a topic further out and
/// so adds a reference. Both keep the expression as it was written.
std::vector<FieldUse> Compiler::replaceable(const Tokens& tokens, const std::vector<FieldUse>& uses)
{
    std::ignore = prepareCounting(tokens.joined());
    const int references = m_topicReferences;
    const auto holds = [&](const std::vector<FieldUse>& tried) {
        return prepareCounting(withReplacements(tokens, tried)) && m_topicReferences == references;
    };
    if (holds(uses)) {
        return uses;
    }
    constexpr size_t mostTried = 200;
    std::vector<FieldUse> accepted;
    for (const FieldUse& use : std::span(uses).first(std::min(uses.size(), mostTried))) {
        accepted.push_back(use);
        if (!holds(accepted)) {
            accepted.pop_back();
        }
    }
    return accepted;
}

QString Compiler::withFieldColumns(const Tokens& tokens, const std::vector<FieldUse>& uses, int resultColumns)
{
    const std::vector<FieldUse> direct = replaceable(tokens, uses);
    // The others may be of a subquery that passes a topic's column on. Only a table's name makes that certain.
    std::vector<FieldUse> passedOn;
    std::vector<FieldUse> both;
    for (const FieldUse& use : uses) {
        const bool isDirect = std::ranges::find(direct, use.start, &FieldUse::start) != direct.end();
        if (!isDirect && use.qualified) {
            passedOn.push_back(use);
        }
        if (isDirect || use.qualified) {
            both.push_back(use);
        }
    }
    QString widened = withReplacements(withFieldsPassedOn(tokens, passedOn, m_columns, m_tableNames), both);
    const bool nested = std::ranges::any_of(
        tokens, [](const Token& token) { return token.is(u"json_each") || token.is(u"json_tree"); });
    const auto statement = passedOn.empty() || nested ? cancelled() : prepare(m_connection, widened);
    const bool widens = statement && sqlite3_column_count(statement->get()) == resultColumns;
    m_columns.valueIsPickedFrom = picksFromValue(tokens, widens ? both : direct);
    return widens ? widened : withReplacements(tokens, direct);
}

Error Compiler::explain(const Error& error, const QString& text) const
{
    const QString& message = error.detail;
    if (message.startsWith("no such table: ")) {
        return {ErrorKind::NotFound,
                QString("There is no topic '%1'.").arg(message.section(": ", 1)),
                {},
                "Use the topic's full name as the table name."};
    }
    if (sqlite3_errcode(m_connection) == SQLITE_NOMEM) {
        return error;
    }
    if (message.startsWith("not authorized") || message.endsWith("may not be modified")) {
        return {ErrorKind::InvalidInput, "A query can only read topics.", message};
    }
    QString advice;
    if (message.startsWith("no such column")) {
        advice = "A topic's columns are partition, offset, timestamp, key, value and headers. Write a field as value "
                 "->> 'status', "
                 "and put strings in single quotes.";
    } else if (message.endsWith("syntax error")) {
        advice = "The dialect is SQLite's. If a topic's name has dots or hyphens, check that it exists.";
    }
    const int offset = sqlite3_error_offset(m_connection);
    const QString place = offset >= 0 && text.contains('\n')
                              ? QString(" in line %1").arg(text.toUtf8().left(offset).count('\n') + 1)
                              : "";
    return {ErrorKind::InvalidInput, QString("The query is not understood%1.").arg(place), message, advice};
}

} // namespace topicscope::sql
