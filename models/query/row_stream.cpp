#include "models/query/row_stream.h"

namespace topicscope::sql {
namespace {

constexpr size_t rowBatchBytes = 256 << 10;
constexpr size_t mostReadyBatches = 16;

} // namespace

RowStream::RowStream(Cluster& cluster, ScanRequest request, const Columns& columns, ColumnSet used, const Masks& masks)
    : m_maker(columns, used, masks), m_read{request.topics.name}, m_width(m_maker.used().size()),
      m_places(columns.count(), -1)
{
    for (size_t place = 0; place < m_width; ++place) {
        m_places[m_maker.used()[place]] = static_cast<int>(place);
    }
    m_thread = std::jthread(
        [this, &cluster, request = std::move(request)](const std::stop_token& stop) { run(cluster, request, stop); });
}

void RowStream::run(Cluster& cluster, const ScanRequest& request, const std::stop_token& stop)
{
    const auto take = [&](const QString& /*topic*/, const RecordView& record, const Codecs& codecs) {
        m_maker.addRow(record, codecs, m_filling);
        if (m_filling.bytes() >= rowBatchBytes) {
            handOver(stop);
        }
        return Result<>();
    };
    const auto report = [&](const ScanStatus& status) {
        handOver(stop);
        const std::scoped_lock lock(m_mutex);
        m_read.scan = status;
    };
    const Result<> outcome = scan(cluster, request, {take, report}, stop).map(report);
    const std::scoped_lock lock(m_mutex);
    m_outcome = outcome;
    m_changed.notify_all();
}

void RowStream::handOver(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    m_maker.account(m_read);
    if (m_filling.rows() > 0 && m_changed.wait(lock, stop, [this] { return m_ready.size() < mostReadyBatches; })) {
        m_ready.push_back(std::exchange(m_filling, {}));
        m_changed.notify_all();
    }
}

Result<bool> RowStream::advance(const Heartbeat& heartbeat)
{
    if (++m_row < m_current.rows()) {
        return true;
    }
    while (heartbeat()) {
        std::unique_lock lock(m_mutex);
        m_changed.wait_for(lock, std::chrono::milliseconds(50), [this] { return !m_ready.empty() || m_outcome; });
        if (!m_ready.empty()) {
            m_current = std::move(m_ready.front());
            m_ready.pop_front();
            m_row = 0;
            m_changed.notify_all();
            return true;
        }
        if (m_outcome) {
            m_drained = true;
            return m_outcome->map([] { return false; });
        }
    }
    return cancelled();
}

Datum RowStream::at(int column) const
{
    return m_places[column] < 0 ? Datum() : m_current.cell(m_row * m_width + m_places[column]);
}

void RowStream::close()
{
    m_thread = {};
    m_ready.clear();
    m_current = {};
    m_read.cutShort = !m_drained;
    m_read.scan.delays.clear();
}

TopicRead RowStream::account() const
{
    const std::scoped_lock lock(m_mutex);
    return m_read;
}

} // namespace topicscope::sql
