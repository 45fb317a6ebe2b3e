#include "models/cluster/logged_producer.h"
#include "models/copy/copy_journal.h"
#include "models/copy/copy_ledger.h"
#include "models/copy/copy_ranges.h"
#include "models/copy/copy_route.h"

#include <QDir>
#include <QLockFile>

namespace topicscope {
namespace {

constexpr size_t previewedRecords = 20;
constexpr qsizetype namedRefusals = 100;
constexpr std::chrono::seconds settlingInterval{3};

class Copier {
public:
    /// With `dryRunRecords`, nothing is sent.
    Copier(const CopyRequest& request, std::optional<std::int64_t> dryRunRecords, const CopyListener& listener)
        : m_request(request), m_listener(listener), m_mostRecords(dryRunRecords.value_or(INT64_MAX)),
          m_status{.dryRun = dryRunRecords.has_value(), .resumed = request.resume}, m_route(request, m_status)
    {
    }

    Result<CopyStatus> run(const std::stop_token& stop)
    {
        const std::stop_callback forward(stop, [this] { abort(); });
        const auto read = prepare().and_then([this] { return m_request.records.empty() ? readLog() : readRecords(); });
        if (!read && m_status.records == 0) {
            return Failure(read.error());
        }
        if (read) {
            m_status.scan = *read;
        } else {
            m_status.error = read.error();
        }
        settle(false);
        m_route.finishNotes();
        m_status.error = m_status.error ? m_status.error : m_route.unmatchedChoice();
        m_status.ended = true;
        m_status.progress = m_progress;
        return m_status;
    }

private:
    /// Ends the read, and gives up the records that have not left yet.
    void abort()
    {
        m_endOfRead.request_stop();
        m_abort.request_stop();
    }

    Result<> prepare()
    {
        if (m_request.scan.follow) {
            return invalid("A copy needs a fixed end, so it cannot tail the topic.");
        }
        auto ready =
            m_status.dryRun ? Result<>() : m_request.destination.cluster.gate().checkWritable(m_request.title());
        if (ready && !m_request.isRedrive()) {
            ready = m_route.targetNamed(m_request.topic, m_abort.get_token()).map([this](auto* target) {
                m_target = target;
            });
        }
        return ready.and_then([this] { return openJournal(); });
    }

    Result<> openJournal()
    {
        QDir().mkpath(QFileInfo(m_journal).absolutePath());
        m_lock.setStaleLockTime(0);
        if (!m_lock.tryLock() && m_lock.error() == QLockFile::LockFailedError) {
            return fail(ErrorKind::Other, "The same copy is running already.");
        }
        const auto earlier = readCopyJournal(m_journal);
        if (m_status.dryRun) {
            m_lock.unlock();
        }
        if (!m_request.resume) {
            m_status.earlier = earlier.value_or(std::nullopt);
            return {};
        }
        if (earlier && !*earlier) {
            return fail(
                ErrorKind::NotFound, "There is no interrupted copy of these records to resume.", {},
                "The source, the range, the search and the destination must be the same as in the interrupted copy.");
        }
        return earlier.and_then([this](const auto& progress) {
            m_progress = *progress;
            m_status.earlierGaps = progress->gaps;
            return m_route.checkResumable(m_progress, m_abort.get_token());
        });
    }

    Result<> begin(ScanPlan& plan)
    {
        if (!plan.problems.empty()) {
            return Failure(plan.problems.front());
        }
        if (m_request.resume) {
            return fitPlanTo(plan, m_progress, m_request.scan.latestOfEachKey);
        }
        m_progress = m_request.previewedRanges.value_or(progressOfPlan(plan, *m_request.source.cluster));
        m_status.ranges = m_progress;
        for (const auto& [place, partition] : m_progress.partitions) {
            if (m_target && m_request.keepPartitions && partition.hasUntried() && m_request.scan.query.empty() &&
                !m_request.skipRefused && !m_target->destination.checkPartition(place.partition)) {
                return fail(ErrorKind::InvalidPartitions,
                            m_target->destination.checkPartition(place.partition).error().summary, {},
                            "Add partitions to the destination topic, or choose a partitioner.");
            }
        }
        return m_request.previewedRanges ? fitPlanTo(plan, m_progress, m_request.scan.latestOfEachKey) : Result<>();
    }

    Result<ScanStatus> readLog()
    {
        ScanRequest request = m_request.scan;
        // The count spans all runs of a copy, and the newest records are those of its first.
        request.maxMatches.reset();
        request.registry = m_request.source.registry;
        if ((m_request.resume || m_request.previewedRanges) && request.start.kind == ScanStart::Kind::Newest) {
            request.start = {};
        }
        const ScanSink sink{
            [this](const QString& topic, const RecordView& record, const Codecs&) { return take(topic, record); },
            std::bind_front(&Copier::tick, this), std::bind_front(&Copier::begin, this),
            std::bind_front(&Copier::noteEnd, this), [this](const Error& loss) { noteGap(loss.summary); }};
        return scan(*m_request.source.cluster, request, sink, m_endOfRead.get_token());
    }

    Result<ScanStatus> readRecords()
    {
        auto records = m_request.records;
        std::ranges::sort(records, {}, &Record::logOrder);
        m_progress = m_request.resume ? m_progress : progressOfRecords(records);
        ScanStatus status;
        std::vector<HeaderView> headers;
        for (auto record = records.begin(); record != records.end() && !m_endOfRead.stop_requested(); ++record) {
            if (auto taken = take((*record)->topic, (*record)->view(headers)); !taken) {
                return Failure(taken.error());
            }
            status.progress = static_cast<double>(++status.scanned) / static_cast<double>(records.size());
            if (Clock::now() - m_ticked > std::chrono::milliseconds(100)) {
                tick(status);
            }
        }
        for (const auto& [place, partition] : m_progress.partitions) {
            noteEnd(place);
        }
        return status;
    }

    void noteEnd(const TopicPartition& place)
    {
        // Once the read is told to end, a record that it delivered may not have been sent.
        if (!m_endOfRead.stop_requested()) {
            m_readToEnd.push_back(&m_progress.partitions.at(place));
        }
    }

    void noteGap(const QString& line)
    {
        if (m_progress.gaps.size() < namedRefusals && !m_progress.gaps.contains(line)) {
            m_progress.gaps.append(line);
        }
    }

    [[nodiscard]] bool countReached() const
    {
        return m_request.records.empty() && m_progress.tried == m_request.scan.maxMatches;
    }

    Result<> take(const QString& topic, const RecordView& record)
    {
        if (!m_source || m_place.partition != record.partition || m_place.topic != topic) {
            m_place = {topic, record.partition};
            m_source = &m_progress.partitions[m_place];
        }
        const auto claim = CopyLedger::claim(*m_source, LogMark::of(record));
        if (!claim || (claim->isUntried() && countReached()) || m_endOfRead.stop_requested() ||
            !m_route.chooses(record)) {
            return {};
        }
        if (m_status.records == m_mostRecords) {
            m_status.sampled = true;
            m_endOfRead.request_stop();
            return {};
        }
        auto routed = m_route.route(topic, record, m_abort.get_token());
        const auto handed = routed ? handOver(*routed, *claim) : refuse(topic, record, routed.error());
        if (!handed || (countReached() && !m_request.resume)) {
            m_endOfRead.request_stop();
        } else if (m_ledger.size() == limits::unsettledRecords) {
            settle(true);
        }
        return m_abort.stop_requested() ? Result<>() : handed;
    }

    Result<> refuse(const QString& topic, const RecordView& record, const Error& error)
    {
        if (error.kind != ErrorKind::InvalidInput && error.kind != ErrorKind::NotFound) {
            return Failure(error);
        }
        ++m_status.records;
        if (++m_status.refused <= namedRefusals) {
            m_status.refusals.append(QString("%1, partition %2, %3: %4")
                                         .arg(shortName(topic), QString::number(record.partition),
                                              placeText(record.offset, record.id), error.oneLine()));
        }
        if (m_request.skipRefused) {
            noteGap(m_status.refusals.back());
        }
        if (!m_status.dryRun && !m_request.skipRefused) {
            m_endOfRead.request_stop();
        }
        return {};
    }

    Result<> handOver(CopyRoute::Routed& routed, const CopyLedger::Claim& claim)
    {
        CopyRoute::Target& target = *routed.target;
        OutgoingRecord& record = routed.record;
        record.number = m_ledger.nextNumber();
        if (m_status.preview.size() < previewedRecords) {
            m_status.preview.push_back(
                Record::copyOf(target.destination.topic.name,
                               {*record.partition, claim.mark.entry, record.timestamp.value_or(noTimestamp), record.key,
                                record.value, record.headers}));
        }
        if (!m_status.dryRun) {
            if (auto opened = target.producer ? Result<>() : open(target); !opened) {
                return opened;
            }
            if (!target.producer->send(record, m_abort.get_token())) {
                return {};
            }
        }
        m_ledger.add(claim, std::int64_t{target.number} << 32 | *record.partition);
        ++m_status.records;
        m_progress.tried += claim.isUntried() ? 1 : 0;
        return {};
    }

    Result<> open(CopyRoute::Target& target)
    {
        const QString& topic = target.destination.topic.name;
        const QString action =
            m_request.isRedrive() ? m_request.title() + " to " + shortName(topic) : m_request.title();
        const bool elsewhere = m_request.source.servers != m_request.destination.servers;
        ProducerSettings settings = sendingSettings(target.destination.mostBytes);
        settings.bulk = true;
        return openProducer(m_request.destination.cluster, topic, settings,
                            {.action = action + (elsewhere ? ", from " + m_request.source.servers : "")},
                            m_abort.get_token())
            .and_then([&](std::unique_ptr<Producer> producer) {
                target.producer = std::move(producer);
                // No record is ever on its way without a journal.
                m_progress.underWay = m_journaled = true;
                m_progress.placement = m_request.placement();
                m_progress.alterations = m_request.alterations();
                m_progress.destinationIds[topic] = target.destination.topic.id;
                return writeCopyJournal(m_journal, m_progress);
            });
    }

    std::vector<ProducerReport> collectReports()
    {
        std::vector<ProducerReport> reports;
        m_status.report = {};
        for (const Producer* producer : m_route.producers()) {
            m_status.report.merge(reports.emplace_back(producer->report()));
            m_status.report.notes += reports.back().notes;
        }
        m_status.report.notes.removeDuplicates();
        if (m_status.report.failed() > 0) {
            abort();
        }
        return reports;
    }

    void tick(const ScanStatus& status)
    {
        m_ticked = Clock::now();
        m_status.scan = status;
        collectReports();
        m_listener(m_status);
        // With records missing, what seems to be a key's latest value may be an old one.
        if (m_request.scan.latestOfEachKey && !status.problems.empty()) {
            abort();
        }
        if (m_ledger.size() > 0 && m_ticked - m_settled > settlingInterval) {
            settle(true);
        }
    }

    /// Waits for the outcome of every record that is on its way, and writes the progress down.
    void settle(bool goingOn)
    {
        for (Producer* producer : m_route.producers()) {
            producer->finish(m_abort.get_token());
        }
        m_ledger.settle(collectReports(), std::exchange(m_readToEnd, {}));
        m_settled = Clock::now();
        for (auto& [place, partition] : m_progress.partitions) {
            partition.untried.first = countReached() ? partition.untried.last.next() : partition.untried.first;
        }
        m_progress.underWay = goingOn;
        if (m_status.dryRun || (!m_journaled && !m_request.resume)) {
            return;
        }
        if (!goingOn && !m_progress.resumable()) {
            QFile::remove(m_journal);
        } else if (const auto written = writeCopyJournal(m_journal, m_progress); !written) {
            m_status.error = written.error();
            m_endOfRead.request_stop();
        }
    }

    const CopyRequest& m_request;
    const CopyListener& m_listener;
    const std::int64_t m_mostRecords;
    const QString m_journal = m_request.journalPath();
    QLockFile m_lock{m_journal + ".lock"};
    bool m_journaled = false;
    CopyStatus m_status;
    CopyRoute m_route;
    /// Null for a redrive.
    CopyRoute::Target* m_target = nullptr;
    CopyProgress m_progress;
    /// The partition of the latest record.
    TopicPartition m_place;
    PartitionProgress* m_source = nullptr;
    CopyLedger m_ledger;
    std::vector<PartitionProgress*> m_readToEnd;
    std::stop_source m_endOfRead;
    std::stop_source m_abort;
    Clock::time_point m_ticked = Clock::now();
    Clock::time_point m_settled = Clock::now();
};

} // namespace

Result<CopyStatus> previewCopy(const CopyRequest& request, std::int64_t mostRecords, const CopyListener& listener,
                               const std::stop_token& stop)
{
    return Copier(request, mostRecords, listener).run(stop);
}

Result<CopyStatus> runCopy(const CopyRequest& request, const CopyListener& listener, const std::stop_token& stop)
{
    return Copier(request, std::nullopt, listener).run(stop);
}

} // namespace topicscope
