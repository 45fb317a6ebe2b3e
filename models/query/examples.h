#pragma once

#include "models/messages/record_field.h"

namespace topicscope {

struct QueryExample {
    QString title;
    QString sql;
};

/// The names that the examples are written with.
struct ExampleSubjects {
    QString topic = "orders";
    QString otherTopic = "payments";
};

std::vector<QueryExample> queryExamples(const ExampleSubjects& subjects = {});
/// Counts a topic's records by a field of the value, or by a header.
QString countingQuery(const QString& topic, const RecordField& field);

} // namespace topicscope
