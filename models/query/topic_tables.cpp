#include "models/query/topic_tables.h"

namespace topicscope::sql {
namespace {

/// In SQL any text is greater than any number, so such a condition would silently match everything or nothing.
Result<> checkTimeIsNumber(const Condition& condition, sqlite3_value* value)
{
    if (condition.column != TimestampColumn || condition.isList || sqlite3_value_type(value) != SQLITE_TEXT) {
        return {};
    }
    const QString text = toText(bytesOf(value));
    bool isNumber = false;
    text.toDouble(&isNumber);
    return isNumber ? Result<>()
                    : invalid("The query compares timestamp, a number of milliseconds, with a string.",
                              QString("Write millis('%1'), or for a recent time ago('15 min').").arg(text.left(40)));
}

} // namespace

TopicTables::TopicTables(Cluster& cluster, const QueryRequest& request, const Columns& columns, Heartbeat& heartbeat)
    : m_cluster(cluster), m_request(request), m_columns(columns), m_heartbeat(heartbeat)
{
}

size_t TopicTables::add(const Topic& topic)
{
    const size_t number =
        std::ranges::find(m_tables, topic.name, [](const Table& table) { return table.topic.name; }) - m_tables.begin();
    if (number == m_tables.size()) {
        m_tables.push_back({topic});
    }
    return number;
}

int TopicTables::offer(const TablePlan& plan)
{
    const auto number = std::ranges::find(m_plans, plan) - m_plans.begin();
    if (number == std::ssize(m_plans)) {
        m_plans.push_back(plan);
    }
    return static_cast<int>(number);
}

bool TopicTables::choose(int plan, bool runsOnce)
{
    if (plan >= std::ssize(m_plans)) {
        return false;
    }
    Table& table = m_tables[m_plans[plan].table];
    table.runsOnce = runsOnce && table.plans.empty();
    table.plans.push_back(plan);
    return std::ranges::any_of(m_plans[plan].conditions, [](const Condition& condition) {
        return condition.column != PartitionColumn && !condition.isList;
    });
}

RowStream* TopicTables::read(const Table& table, const ReadBounds& bounds, ColumnSet used)
{
    ScanRequest request{.topics = {table.topic.name},
                        .scanToEnd = m_request.scanToEnd,
                        .isolation = m_request.isolation,
                        .formatsOf = m_request.formatsOf,
                        .registry = m_request.registry};
    if (!bounds.applyTo(request, table.topic.partitionCount()) && !table.topic.error) {
        return nullptr;
    }
    return &m_streams.emplace_back(m_cluster, std::move(request), m_columns, used, m_request.masks);
}

Result<> TopicTables::fillStore(Table& table)
{
    ReadBounds bounds = m_plans[table.plans.front()].literalBounds;
    ColumnSet used = 0;
    for (const int number : table.plans) {
        const TablePlan& plan = m_plans[number];
        bounds.widen(plan.literalBounds);
        used |= plan.used;
    }
    RowStream* stream = read(table, bounds, used);
    if (!stream) {
        table.store = nullptr;
        return {};
    }
    auto store = RowStore::fill(*stream, m_columns, used, m_heartbeat);
    stream->close();
    return std::move(store).map([&](std::unique_ptr<RowStore> filled) { table.store = std::move(filled); });
}

Result<Pass> TopicTables::begin(int number, sqlite3_value** values)
{
    const TablePlan& plan = m_plans[number];
    Table& table = m_tables[plan.table];
    for (size_t i = 0; i < plan.conditions.size(); ++i) {
        if (const auto checked = checkTimeIsNumber(plan.conditions[i], values[i]); !checked) {
            return Failure(checked.error());
        }
    }
    // The choices come from SQLite's description of its plan. If that misleads, the answer is slower, but still right.
    const bool chosen = std::ranges::find(table.plans, number) != table.plans.end();
    if (!chosen || (table.runsOnce && !std::exchange(table.streamed, true))) {
        ReadBounds bounds;
        for (size_t i = 0; i < plan.conditions.size(); ++i) {
            bounds.narrow(plan.conditions[i], values[i]);
        }
        RowStream* stream = read(table, bounds, plan.used);
        if (!stream || plan.order.empty()) {
            return Pass{stream};
        }
        auto tally = RowTally::of(*stream, plan.order, m_heartbeat);
        stream->close();
        return std::move(tally).map(
            [](std::unique_ptr<RowTally> counted) { return Pass{.tally = std::move(counted)}; });
    }
    return (table.store ? Result<>() : fillStore(table)).and_then([&]() -> Result<Pass> {
        RowStore* store = table.store->get();
        if (!store) {
            return Pass();
        }
        return store->lookUp(plan, values).map([&](RowStore::Lookup lookup) {
            return Pass{nullptr, store, std::move(lookup)};
        });
    });
}

void TopicTables::account(QueryStatus& status) const
{
    for (const RowStream& stream : m_streams) {
        status.reads.push_back(stream.account());
    }
    for (const Table& table : m_tables) {
        // Under masks, a number that does not match is more likely to have met a code.
        status.notes +=
            table.store && *table.store && m_request.masks.empty() ? (*table.store)->notes() : QStringList();
    }
    // The read that is under way comes last, so that progress is its own.
    std::ranges::stable_partition(status.reads,
                                  [](const TopicRead& read) { return read.scan.state != ScanStatus::State::Reading; });
}

} // namespace topicscope::sql
