#pragma once

#include "models/query/topic_tables.h"

namespace topicscope::sql {

/// Lets the connection have topics as virtual tables. `tables` must outlive it.
void addTopicModule(sqlite3* connection, TopicTables& tables);
Result<> createTopicTable(sqlite3* connection, const QString& name, size_t table);
/// Tells the tables which of the offered plans the statement uses, and whether each runs only once. Returns whether
/// some table is passed in full again and again.
Result<bool> choosePlans(sqlite3* connection, const QString& statement, TopicTables& tables);

} // namespace topicscope::sql
