#include "models/messages/live_read.h"

namespace topicscope {
namespace {

constexpr size_t batchRecords = 25'000;
constexpr size_t batchBytes = 16 << 20;

} // namespace

void LiveRead::start(const GatedCluster& cluster, const ScanRequest& request, const Listener& listener)
{
    m_stop = {};
    m_task.start([this, cluster, request, listener, stop = m_stop, paused = m_paused](const TaskContext& task) {
        const std::stop_callback stopWithOwner(task.stop(), [&stop] { stop.request_stop(); });
        auto batch = std::make_shared<Batch>();
        size_t bytes = 0;
        const auto flush = [&] {
            while (*paused && sleepUntil(Clock::now() + std::chrono::milliseconds(50), stop.get_token())) {
            }
            bytes = 0;
            task.post([records = listener.records, full = std::exchange(batch, std::make_shared<Batch>())] {
                records(std::move(*full));
            });
        };
        const auto keep = [&](const QString& topic, const RecordView& record, const Codecs& codecs) -> Result<> {
            if (batch->records.empty() || batch->records.back()->topic != topic) {
                batch->codecs.insert(topic, codecs);
            }
            batch->records.push_back(std::make_shared<const Record>(Record::copyOf(topic, record)));
            bytes += record.size();
            if (bytes > batchBytes || batch->records.size() >= batchRecords) {
                flush();
            }
            return {};
        };
        const auto progress = [&](const ScanStatus& status) {
            flush();
            task.post([show = listener.progress, status] { show(status); });
        };
        const auto result = scan(*cluster, request, {keep, progress}, stop.get_token());
        flush();
        task.post([this, finished = listener.finished, result] {
            m_task.cancel();
            finished(result);
        });
    });
}

} // namespace topicscope
