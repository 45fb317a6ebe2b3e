#include "models/cluster/record.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

template <class AnyRecord>
size_t sizeOf(const AnyRecord& record)
{
    const auto length = [](const auto& bytes) { return bytes ? bytes->size() : 0; };
    size_t total = length(record.key) + length(record.value);
    for (const auto& header : record.headers) {
        total += header.name.size() + length(header.value);
    }
    return total;
}

} // namespace

size_t RecordView::size() const
{
    return sizeOf(*this);
}

size_t Record::size() const
{
    return sizeOf(*this);
}

Record Record::copyOf(const QString& topic, const RecordView& view)
{
    Record record{topic, view.partition, view.offset, view.timestamp, OwnedBytes(view.key), OwnedBytes(view.value)};
    record.id = view.id;
    record.eventTime = view.eventTime;
    record.schemaVersion = view.schemaVersion;
    record.headers.reserve(view.headers.size());
    for (const HeaderView& header : view.headers) {
        record.headers.push_back({std::string(header.name), OwnedBytes(header.value)});
    }
    return record;
}

RecordView Record::view(std::vector<HeaderView>& headerViews) const
{
    headerViews = viewsOf(headers);
    return {partition, offset, timestamp, key, value, headerViews, id, eventTime, nullptr, schemaVersion};
}

QString placeText(std::int64_t offset, const MessageId& id)
{
    return id.valid() ? "id " + id.text() : "offset " + format::count(offset);
}

std::vector<HeaderView> viewsOf(const std::vector<Header>& headers)
{
    std::vector<HeaderView> views;
    views.reserve(headers.size());
    for (const Header& header : headers) {
        views.push_back({header.name, header.value});
    }
    return views;
}

} // namespace topicscope
