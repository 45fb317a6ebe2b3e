#include "models/tables/record_order.h"

namespace topicscope {
namespace {

bool before(const Record& left, const Record& right, int section)
{
    switch (section) {
    case RecordTable::TimeSection:
        return left.timestamp != right.timestamp ? left.timestamp < right.timestamp
                                                 : left.logOrder() < right.logOrder();
    case RecordTable::PartitionSection:
        return std::tie(left.partition, left.offset, left.id.batchIndex) <
               std::tie(right.partition, right.offset, right.id.batchIndex);
    case RecordTable::OffsetSection:
        return left.id.valid() ? std::tie(left.id.ledger, left.id.entry, left.id.batchIndex) <
                                     std::tie(right.id.ledger, right.id.entry, right.id.batchIndex)
                               : left.offset < right.offset;
    case RecordTable::KeySection:
        return left.key < right.key;
    case RecordTable::ValueSection:
        return left.value < right.value;
    default:
        return left.logOrder() < right.logOrder();
    }
}

template <class Less>
std::vector<int> sortedPositions(size_t count, Qt::SortOrder order, const Less& less)
{
    std::vector<int> positions(count);
    std::iota(positions.begin(), positions.end(), 0);
    std::ranges::stable_sort(positions, [&](int left, int right) {
        return order == Qt::AscendingOrder ? less(left, right) : less(right, left);
    });
    return positions;
}

} // namespace

std::vector<int> orderBySection(const std::deque<RecordTable::Row>& rows, int section, Qt::SortOrder order)
{
    std::vector<const Record*> records;
    std::ranges::transform(rows, std::back_inserter(records), &RecordTable::Row::get);
    return sortedPositions(rows.size(), order,
                           [&](int left, int right) { return before(*records[left], *records[right], section); });
}

std::vector<int> orderByField(const std::deque<RecordTable::Row>& rows, const QHash<QString, Codecs>& codecs,
                              const RecordField& field, Qt::SortOrder order, const std::stop_token& stop)
{
    constexpr size_t comparedBytes = 200;
    std::vector<std::variant<std::monostate, Decimal, std::string>> values(rows.size());
    for (size_t i = 0; i < rows.size() && !stop.stop_requested(); ++i) {
        const Json value = field.valueIn(*rows[i], codecs[rows[i]->topic]).value_or(Json());
        if (const auto number = Decimal::parse(value.text)) {
            values[i] = *number;
        } else if (value.kind != Json::Kind::Null) {
            values[i] = value.text.substr(0, comparedBytes);
        }
    }
    return sortedPositions(rows.size(), order, [&](int left, int right) { return values[left] < values[right]; });
}

} // namespace topicscope
