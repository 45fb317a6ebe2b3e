#include "models/messages/importer.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/base/task.h"
#include "models/base/time_text.h"
#include "models/messages/import_route.h"
#include "models/messages/scan_request.h"

namespace topicscope {
namespace {

using namespace std::chrono_literals;

constexpr size_t previewRecords = 100;
constexpr size_t previewBytes = 1000;

class Import {
public:
    Import(const GatedCluster& cluster, const ImportRequest& request, const ImportListener& listener,
           const std::stop_token& stop)
        : m_cluster(cluster), m_request(request), m_listener(listener), m_stop(stop)
    {
    }

    Result<ImportStatus> check()
    {
        auto route = ImportRoute::open(m_cluster, m_request, m_stop);
        if (!route) {
            return Failure(route.error());
        }
        m_route = std::move(*route);
        const Destination& destination = m_route->destination();
        std::int64_t unreadable = 0;
        QString objection;
        std::map<int, std::int64_t> lastOffsets;
        std::int64_t backwards = 0;
        std::int64_t moved = 0;
        bool stamped = false;
        std::int64_t expired = 0;
        std::int64_t oldest = INT64_MAX;
        return pass([&](Draft& draft, int partition) -> Result<> {
                   ++m_status.records;
                   moved += draft.partition.value_or(partition) != partition && !m_request.partition ? 1 : 0;
                   if (const QString why = m_route->readers().objection(draft, m_stop);
                       !why.isEmpty() && ++unreadable == 1) {
                       objection = why;
                   }
                   if (draft.formerOffset && draft.partition) {
                       backwards +=
                           std::exchange(lastOffsets[*draft.partition], *draft.formerOffset) > *draft.formerOffset ? 1
                                                                                                                   : 0;
                   }
                   stamped |= draft.timestamp.has_value();
                   if (const std::int64_t time = draft.timestamp.value_or(noTimestamp);
                       time > 0 && time < destination.retainedSince) {
                       ++expired;
                       oldest = std::min(oldest, time);
                   }
                   if (m_status.preview.size() < previewRecords) {
                       draft.partition = partition;
                       draft.value = draft.value ? draft.value->substr(0, previewBytes) : draft.value;
                       m_status.preview.push_back(std::move(draft));
                   }
                   return {};
               })
            .map([&](const QStringList& notes) {
                m_status.notes = notes + m_route->readers().notes;
                if (moved > 0) {
                    m_status.notes.append(QString("%1 puts %2 in a different partition from the one given in the file.")
                                              .arg(m_request.partitioner->name(), format::counted(moved, "record")));
                }
                if (backwards > 0) {
                    m_status.notes.append(
                        QString("Within a partition, the file's offsets go backwards at %1. Records are sent "
                                "in the file's order, so an old value may overwrite a new one.")
                            .arg(format::counted(backwards, "place")));
                }
                if (expired > 0) {
                    m_status.notes.append(
                        QString("The timestamps of %1, back to %2, are older than the topic's retention.ms, so the "
                                "broker may delete them within minutes. New timestamps avoid that.")
                            .arg(format::counted(expired, "record"), timeText(oldest, Qt::UTC).left(10)));
                }
                if (unreadable > 0) {
                    m_status.objection =
                        QString("%1 This applies to %2 of %3.")
                            .arg(objection, format::count(unreadable), format::counted(m_status.records, "record"));
                }
                if (stamped && destination.stampedByBroker) {
                    m_status.notes.append(m_cluster->dialect().text(Phrase::BrokerReplacesTimestamps));
                }
                return m_status;
            });
    }

    Result<ImportStatus> sendAll()
    {
        auto opened = m_route->destination().producer(m_cluster, m_status.records, m_stop);
        if (!opened) {
            return Failure(opened.error());
        }
        m_producer = std::move(*opened);
        m_status.checking = false;
        m_nextReport = {};
        const auto started = Clock::now();
        const auto outcome = pass([&](Draft& draft, int partition) -> Result<> {
            if (m_request.rate) {
                sleepUntil(started + fromSeconds(static_cast<double>(m_status.sent) / *m_request.rate), m_stop);
            }
            if (m_status.sent == m_status.records) {
                return invalid("The file has grown since it was checked.");
            }
            if (m_stop.stop_requested() || m_status.report.failed() > 0 ||
                !send(*m_producer, draft, partition, m_stop, m_status.sent)) {
                return cancelled();
            }
            ++m_status.sent;
            return {};
        });
        m_producer->finish(m_stop);
        m_status.report = m_producer->report();
        m_status.notes += m_status.report.notes;
        m_status.error =
            outcome || outcome.error().kind == ErrorKind::Cancelled ? std::nullopt : std::optional(outcome.error());
        return m_status;
    }

private:
    /// Both passes prepare each record in the same way, so that what was checked is what is sent.
    Result<QStringList> pass(const std::function<Result<>(Draft&, int partition)>& visit)
    {
        Placer placer = m_route->placer();
        return m_request.file.read([&](Draft& draft, double progress) -> Result<> {
            if (m_stop.stop_requested()) {
                return cancelled();
            }
            if (Clock::now() >= m_nextReport) {
                m_nextReport = Clock::now() + 100ms;
                m_status.progress =
                    m_producer ? static_cast<double>(m_status.sent) / static_cast<double>(m_status.records) : progress;
                m_status.report = m_producer ? m_producer->report() : ProducerReport();
                m_listener(m_status);
            }
            return m_route->prepare(draft, placer, m_stop).and_then([&](int partition) {
                return visit(draft, partition);
            });
        });
    }

    const GatedCluster& m_cluster;
    const ImportRequest& m_request;
    const ImportListener& m_listener;
    const std::stop_token& m_stop;
    std::optional<ImportRoute> m_route;
    std::unique_ptr<Producer> m_producer;
    ImportStatus m_status;
    Clock::time_point m_nextReport;
};

} // namespace

QString ImportStatus::summary() const
{
    if (!complete() && report.delivered == records) {
        return QString("Delivered %1, but not the whole input.").arg(format::counted(records, "record"));
    }
    return complete() ? QString("Delivered %1.").arg(format::counted(records, "record"))
                      : QString("Delivered %1 of %2.")
                            .arg(format::count(report.delivered), format::counted(records, "record"));
}

QStringList ImportStatus::shortfall() const
{
    QStringList lines;
    if (error) {
        lines.append(error->oneLine() + (streamed ? " No later line was sent." : ""));
    }
    for (const auto& [cause, count, numbers] : report.failures) {
        const bool stopped = cause.kind == ErrorKind::Cancelled || cause.kind == ErrorKind::OutcomeUnknown;
        QStringList parts{
            format::counted(count, "record") + (cause.leavesDoubt() ? " may or may not be stored:" : " failed:"),
            cause.summary, stopped || cause.detail.isEmpty() ? "" : '(' + cause.detail + ')', cause.advice};
        parts.removeAll(QString());
        lines.append(parts.join(' '));
    }
    if (sent < records) {
        lines.append(QString(streamed || records - sent == 1 ? "%1 could not be sent." : "The last %1 were not sent.")
                         .arg(format::count(records - sent)));
    }
    return lines;
}

Result<ImportStatus> checkImport(const GatedCluster& cluster, const ImportRequest& request,
                                 const ImportListener& listener, const std::stop_token& stop)
{
    return Import(cluster, request, listener, stop).check();
}

Result<ImportStatus> runImport(const GatedCluster& cluster, const ImportRequest& request,
                               const ImportListener& listener, const std::stop_token& stop)
{
    Import job(cluster, request, listener, stop);
    return job.check().and_then([&](const ImportStatus&) { return job.sendAll(); });
}

} // namespace topicscope
