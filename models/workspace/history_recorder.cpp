#include "models/workspace/history_recorder.h"

#include "models/base/format.h"
#include "models/history/history_reader.h"
#include "models/workspace/workspace.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// While the history cannot be written, only this many of the newest events wait for it.
constexpr std::ptrdiff_t mostUnwrittenEvents = 5000;

void keepNewest(std::vector<Event>& events, std::ptrdiff_t most)
{
    events.erase(events.begin(), events.end() - std::min(most, std::ssize(events)));
}

void addPartitionFigures(const Metadata& metadata, const Frame& rates, const Storage* storage,
                         std::vector<Figure>& figures)
{
    std::map<int, Load> led;
    size_t rateHint = 0;
    size_t sizeHint = 0;
    std::vector<Figure> sizeFigures;
    for (const Topic& topic : metadata.topics) {
        const RateSlice slice{nullptr, rates.topic(topic.name, rateHint)};
        const auto sizes = storage ? storage->sizesOf(topic.name, sizeHint) : std::span<const std::int64_t>();
        for (const Partition& partition : topic.partitions) {
            const QString part = QString::number(partition.id);
            figures.push_back({{Measure::Rate, topic.name, part}, slice.rate(partition.id)});
            if (partition.id < std::ssize(sizes) && sizes[partition.id] >= 0) {
                sizeFigures.push_back({{Measure::Size, topic.name, part}, static_cast<float>(sizes[partition.id])});
            }
            if (partition.leader) {
                led[*partition.leader].add(slice.rate(partition.id));
            }
        }
    }
    // New series are numbered in this order, which keeps the rates of one topic in few rows.
    std::ranges::move(sizeFigures, std::back_inserter(figures));
    for (const Broker& broker : metadata.brokers) {
        const QString part = QString::number(broker.id);
        figures.push_back({{Measure::BrokerRate, {}, part}, static_cast<float>(led[broker.id].total())});
        if (const std::int64_t bytes = storage ? storage->diskOf(broker.id).bytes : unknownSize; bytes >= 0) {
            figures.push_back({{Measure::BrokerSize, {}, part}, static_cast<float>(bytes)});
        }
    }
}

std::vector<Figure> lagFigures(const GroupPoller& groups)
{
    std::vector<Figure> figures;
    for (const auto& [name, group] : groups.groups()) {
        const bool current = group.read && Clock::now() - group.lag.time < 2min;
        if (const LagTotal total = group.lag.total(); current && total.unreadIsKnown()) {
            figures.push_back({{Measure::GroupLag, name, {}}, static_cast<float>(total.unread())});
        }
        for (const QString& topic : current ? group.lag.topics() : QStringList()) {
            if (const LagTotal total = group.lag.total(topic); total.unreadIsKnown()) {
                figures.push_back({{Measure::Lag, name, topic}, static_cast<float>(total.unread())});
                figures.push_back(
                    {{Measure::LagSeconds, name, topic}, static_cast<float>(group.progress.lagTime(topic).figure())});
            }
        }
    }
    return figures;
}

Event problemEvent(const Problem& problem, EventKind kind, qint64 ms, const QString& detail)
{
    return {.ms = ms,
            .kind = kind,
            .text = problem.statement,
            .detail = detail,
            .topics = problem.topic.isEmpty() ? QStringList() : QStringList(problem.topic),
            .group = problem.group,
            .id = problemEventId(ms, problem.key())};
}

/// For the problems of a recording that ended too long ago to be resumed.
std::vector<Event> closingsOf(const WatchState& state)
{
    std::vector<Event> events;
    std::ranges::transform(state.problems, std::back_inserter(events), [&](const Problem& problem) {
        return problemEvent(problem, EventKind::ProblemClosed, state.ms,
                            "The problem was still open when the recording ended, and may have lasted longer.");
    });
    return events;
}

} // namespace

/// The last write of a closing connection may overlap the one before.
struct HistoryRecorder::Writer {
    explicit Writer(const QString& path) : history(path) {}

    std::mutex mutex;
    HistoryWriter history;
};

HistoryRecorder::~HistoryRecorder()
{
    if (wanted() && m_workspace.problems().settings().history) {
        runInBackground([write = prepareWrite(), writer = std::move(m_writer)] { std::ignore = write(); });
    }
}

void HistoryRecorder::start(const QString& path, bool recording)
{
    m_path = path;
    m_writer = recording && !path.isEmpty() ? std::make_shared<Writer>(path) : nullptr;
    m_lastMetadata = m_workspace.metadataPoller().metadata();
    connect(&m_workspace.metadataPoller(), &Poller::updated, this, [this] {
        const auto before = std::exchange(m_lastMetadata, m_workspace.metadataPoller().metadata());
        add(eventsBetween(*before, *m_lastMetadata, Clock::epochMs()));
    });
    connect(&m_workspace.groups(), &Poller::updated, this, &HistoryRecorder::noteRebalances);
    if (recording) {
        connect(&m_workspace.problems(), &ProblemWatcher::problemsChanged, this, &HistoryRecorder::noteProblems);
    }
    connect(&m_workspace.activity(), &Poller::updated, this, &HistoryRecorder::noteChanges);
    m_workspace.problems().awaitEarlierState();
    m_loading.run(
        [path, nowMs = Clock::epochMs()](const std::stop_token&) {
            return std::pair(readEvents(path, 0, nowMs), WatchState::fromJson(readWatchState(path).value_or("")));
        },
        [this](const std::pair<Result<std::vector<Event>>, WatchState>& read) {
            const auto& [stored, state] = read;
            m_error = firstError(stored);
            if (stored) {
                m_events.insert(m_events.begin(), stored->begin(), stored->end());
                std::ranges::for_each(*stored, [this](const Event& event) { m_changeIds.insert(event.id); });
            }
            m_storedEventsRead = true;
            m_workspace.problems().resume(state);
            if (!m_workspace.problems().resumed()) {
                add(closingsOf(state));
            }
            m_workspace.activity().addViewer();
            noteChanges();
            refresh(2s);
            emit updated();
        });
}

std::vector<Event> HistoryRecorder::eventsOf(const QString& topic, const QString& group, qint64 fromMs) const
{
    std::vector<Event> found;
    std::copy_if(std::ranges::lower_bound(m_events, fromMs, {}, &Event::ms), m_events.end(), std::back_inserter(found),
                 [&](const Event& event) { return event.isMarked() && event.concerns(topic, group); });
    return found;
}

bool HistoryRecorder::loaded() const
{
    return m_storedEventsRead && m_workspace.activity().entries().has_value();
}

void HistoryRecorder::add(std::vector<Event> events)
{
    if (events.empty()) {
        return;
    }
    if (m_writer) {
        std::ranges::copy(events, std::back_inserter(m_unwritten));
        refresh(1s);
    }
    std::ranges::move(events, std::back_inserter(m_events));
    std::ranges::stable_sort(m_events, {}, &Event::ms);
    keepNewest(m_events, limits::loadedEvents);
    emit updated();
}

void HistoryRecorder::noteProblems(const std::vector<ProblemChange>& changes)
{
    std::vector<Event> events;
    for (const auto& [problem, opened, ms, resumed] : changes) {
        if (resumed) {
            continue;
        }
        events.push_back(opened ? problemEvent(problem, EventKind::ProblemOpened, ms, problem.evidence)
                                : problemEvent(problem, EventKind::ProblemClosed, ms, problem.lastedText(ms)));
    }
    add(std::move(events));
}

void HistoryRecorder::noteRebalances()
{
    std::vector<Event> events;
    for (const auto& [name, group] : m_workspace.groups().groups()) {
        const auto time = group.progress.lastMembershipChange();
        // A group that keeps rebalancing gets one event a minute.
        if (time && *time == group.lag.time && (!m_rebalances.contains(name) || *time - m_rebalances[name] >= 1min)) {
            m_rebalances[name] = *time;
            events.push_back({epochMsOf(*time), EventKind::Rebalance, QString("The members of %1 changed").arg(name),
                              "It has " + format::counted(std::ssize(group.lag.group.members), "member") + " now.",
                              group.lag.topics(), name});
        }
    }
    m_rebalances.removeIf([](decltype(m_rebalances)::iterator entry) { return Clock::now() - *entry > 1h; });
    add(std::move(events));
}

void HistoryRecorder::noteChanges()
{
    const auto& entries = m_workspace.activity().entries();
    if (!m_storedEventsRead || !entries || !*entries) {
        return;
    }
    std::vector<Event> events;
    for (const Activity& change : **entries) {
        if (change.finished && change.outcome != ChangeOutcome::Blocked &&
            change.servers == m_workspace.profile().serversWithTunnel() && !m_changeIds.contains(change.key())) {
            m_changeIds.insert(change.key());
            events.push_back(eventOf(change, m_workspace.metadata()));
        }
    }
    std::ranges::reverse(events);
    add(std::move(events));
}

Clock::time_point HistoryRecorder::nextDue() const
{
    // Writes keep to the wall clock, so that the last one of each minute covers all of it.
    const qint64 intervalMs = interval() / 1ms;
    const qint64 startedMs = epochMsOf(startedAt()) + 100;
    return startedAt() + (intervalMs - startedMs % intervalMs + 100) * 1ms;
}

std::function<Result<bool>()> HistoryRecorder::prepareWrite() const
{
    constexpr qint64 minuteMs = 60'000;
    // A write on the minute belongs to the minute that has just ended.
    const qint64 ms = Clock::epochMs() - 1000;
    const bool ratesCurrent = !m_workspace.rates().age().late();
    const bool sizesCurrent = Clock::now() - m_workspace.storage().age().readAt < 2min;
    return [writer = m_writer, metadata = m_workspace.metadataPoller().metadata(),
            rates = ratesCurrent ? m_workspace.rates().history().meanOver(ms % minuteMs) : Frame(),
            storage = sizesCurrent ? m_workspace.storage().storage() : nullptr, lags = lagFigures(m_workspace.groups()),
            recording = Recording{ms, {}, m_unwritten, qint64{m_workspace.problems().settings().historyMiB} << 20},
            state = m_workspace.problems().state()] {
        Recording whole = recording;
        whole.watchState = state.toJson();
        addPartitionFigures(*metadata, rates, storage.get(), whole.figures);
        std::ranges::copy(lags, std::back_inserter(whole.figures));
        const std::scoped_lock lock(writer->mutex);
        return writer->history.write(whole);
    };
}

void HistoryRecorder::poll()
{
    if (!wanted()) {
        return;
    }
    if (!m_workspace.problems().settings().history) {
        m_unwritten.clear();
        m_error.reset();
        // Gives up the file and its lock.
        runInBackground([old = std::exchange(m_writer, std::make_shared<Writer>(m_path))] {});
        return;
    }
    const auto write = prepareWrite();
    run([write](const std::stop_token&) { return write(); },
        [this, events = std::exchange(m_unwritten, {})](const Result<bool>& written) {
            if (!written) {
                m_unwritten.insert(m_unwritten.begin(), events.begin(), events.end());
                keepNewest(m_unwritten, mostUnwrittenEvents);
            }
            m_error = firstError(written);
            m_recordedElsewhere = written && !*written;
            emit updated();
        });
}

} // namespace topicscope
