#pragma once

#include "models/tables/topic_tables.h"

namespace topicscope {

/// The sums over a namespace's topics.
struct NamespaceRow {
    /// As tenant/namespace.
    QString name;
    int topics = 0;
    int partitions = 0;
    Load load;
    std::int64_t storedBytes = 0;
    std::int64_t backlog = 0;

    [[nodiscard]] const QString& key() const { return name; }
};

/// Internal topics are not counted.
std::vector<NamespaceRow> namespaceRows(const QStringList& namespaces, const std::vector<TopicRow>& topics);
std::vector<Column<NamespaceRow>> namespaceColumns();

} // namespace topicscope
