#include "models/query/examples.h"

#include "models/query/sqlite.h"

#include <QRegularExpression>

namespace topicscope {

QString countingQuery(const QString& topic, const RecordField& field)
{
    // SQLite's paths put a dot where ours have brackets around a name.
    static const QRegularExpression bracketed(R"re(\[("[^"]*")\])re");
    QString path = field.inValue() ? QString(field.id()).replace(bracketed, ".\\1") : field.title();
    return QString("select %1 ->> '%2' as %3, count(*) as records\nfrom %4\ngroup by 1\norder by 2 desc")
        .arg(field.inValue() ? "value" : "headers", path.replace('\'', "''"), sql::quotedName(field.title()),
             sql::quotedName(topic));
}

std::vector<QueryExample> queryExamples(const ExampleSubjects& subjects)
{
    std::vector<QueryExample> examples{
        {"Count by field", countingQuery(subjects.topic, RecordField("$.status"))},
        {"Duplicates", R"(-- Records with the same key and the same value.
select key, count(*) as copies, time_text(min(timestamp)) as first, time_text(max(timestamp)) as last
from {topic}
group by key, value
having copies > 1
order by copies desc)"},
        {"Orders without a payment", R"(-- To join on a field, write p.value ->> 'order_id' in place of p.key.
select o.key, time_text(o.timestamp) as time, o.partition, o.offset
from {topic} o
left join {other} p on p.key = o.key
where p.offset is null)"},
        {"Delay between two topics", R"(-- From each record to the next one with its key in the other topic.
with delays as (
  select o.timestamp as sent,
    (select min(p.timestamp) from {other} p where p.key = o.key and p.timestamp >= o.timestamp) - o.timestamp as delay
  from {topic} o)
select substr(time_text(sent), 1, 16) as minute, round(avg(delay)) as mean_ms, max(delay) as longest_ms
from delays
where delay is not null
group by 1)"},
        {"Records per minute in the last hour",
         R"(select substr(time_text(timestamp), 1, 16) as minute, count(*) as records
from {topic}
where timestamp >= ago('1 h')
group by 1)"}};
    for (QueryExample& example : examples) {
        example.sql.replace("{topic}", sql::quotedName(subjects.topic))
            .replace("{other}", sql::quotedName(subjects.otherTopic));
    }
    return examples;
}

} // namespace topicscope
