#include "models/balance/throttle_keeper.h"

#include "models/base/clock.h"

#include <ranges>

namespace topicscope {
namespace {

QStringList entriesOf(const ThrottleValue& list)
{
    return list.value_or("").remove(' ').split(',', Qt::SkipEmptyParts);
}

template <class Map>
std::vector<ThrottleKey> keysIn(const Map& map)
{
    const auto keys = std::views::keys(map);
    return {keys.begin(), keys.end()};
}

QStringList leftoverNotes(const std::map<ThrottleKey, std::optional<Error>>& left)
{
    // By cause, the brokers and the topics.
    std::map<QString, std::pair<std::set<int>, QStringList>> byCause;
    for (const auto& [key, error] : left) {
        auto& [brokers, topics] = byCause[error ? error->summary : "Other moves still need it."];
        if (key.topic.isEmpty()) {
            brokers.insert(key.broker);
        } else if (topics.isEmpty() || topics.last() != key.topic) {
            topics.append(key.topic);
        }
    }
    QStringList notes;
    for (const auto& [cause, holders] : byCause) {
        const auto& [brokers, topics] = holders;
        if (!brokers.empty()) {
            notes.append(QString("The throttle stays on %1. %2")
                             .arg(brokersText({brokers.begin(), brokers.end()}).toLower(), cause));
        }
        if (!topics.isEmpty()) {
            notes.append(QString("The throttle stays on replicas of %1. %2")
                             .arg(topics.mid(0, 5).join(", ") + (topics.size() > 5 ? ", …" : ""), cause));
        }
    }
    return notes;
}

} // namespace

ThrottleKeeper::ThrottleKeeper(ReplicaMover& mover, const Permit& permit, const MoveJournal& journal, MoveJob& job)
    : m_mover(mover), m_permit(permit), m_journal(journal), m_job(job)
{
    for (const Move& move : job.plan.moves) {
        if (!move.added().empty()) {
            m_ours.insert(move.place);
        }
    }
}

std::vector<ThrottleKey> ThrottleKeeper::keysOf(const Move& move)
{
    std::vector<ThrottleKey> keys;
    const std::vector<int> added = move.added();
    for (const bool leaderSide : {true, false}) {
        if (!added.empty()) {
            keys.push_back({move.place.topic, -1, leaderSide});
            // Any of the old replicas may become the leader meanwhile.
            for (const int broker : leaderSide ? move.before : added) {
                keys.push_back({{}, broker, leaderSide});
            }
        }
    }
    return keys;
}

std::map<ThrottleKey, Result<ThrottleValue>> ThrottleKeeper::read(const std::vector<ThrottleKey>& keys)
{
    auto values = m_mover.readThrottles(keys, {});
    for (auto& [key, value] : values) {
        const auto record = m_job.throttles.find(key);
        if (!value && value.error().kind == ErrorKind::Unsupported && record != m_job.throttles.end() &&
            !record->second.written.isEmpty()) {
            value = record->second.written.last();
        }
    }
    return values;
}

bool ThrottleKeeper::claimRate(const ThrottleKey& key, const ThrottleValue& current)
{
    const QString rate = QString::number(m_job.throttle);
    ThrottleRecord& record = m_job.throttles.try_emplace(key, current).first->second;
    const bool ours = current && record.written.contains(*current);
    const bool setByOthers = current && !ours && current != record.earlier;
    // A rate that was there when this run came, or that another tool has removed since, is what must be there
    // afterwards. One that another tool has set meanwhile is not, as that tool may give the job's own rate back.
    if (!ours && (!current || !m_applied.contains(key))) {
        record.earlier = current;
    }
    if (ours) {
        m_yielded.erase(key);
    }
    if (setByOthers) {
        m_yielded.insert(key);
    }
    const bool written = m_applied.contains(key) && m_applied.at(key) == rate;
    if (written && (current == rate || (current && m_yielded.contains(key)))) {
        return false;
    }
    m_yielded.erase(key);
    record.written.removeAll(rate);
    record.written.append(rate);
    return true;
}

ThrottleValue ThrottleKeeper::listWith(const ThrottleKey& key, const ThrottleValue& current, const QStringList& wanted,
                                       const OngoingMoves& kept) const
{
    if (current == "*") {
        return current;
    }
    const ThrottleValue& earlier = m_job.throttles.at(key).earlier;
    const QStringList earlierEntries = entriesOf(earlier);
    const QSet<QString> notOurs(earlierEntries.begin(), earlierEntries.end());
    QStringList entries = entriesOf(current);
    entries.removeIf([&](const QString& entry) {
        const TopicPartition place{key.topic, entry.section(':', 0, 0).toInt()};
        return !notOurs.contains(entry) && m_ours.contains(place) && !kept.contains(place);
    });
    entries += wanted;
    entries.removeDuplicates();
    if (entries == earlierEntries) {
        return earlier;
    }
    return entries.isEmpty() ? std::nullopt : ThrottleValue(entries.join(','));
}

Result<std::map<ThrottleKey, Error>> ThrottleKeeper::enforce(const std::vector<const Move*>& moves,
                                                             const Metadata& metadata, const OngoingMoves& foreign)
{
    std::map<ThrottleKey, QStringList> wanted;
    for (const ThrottleKey& key : m_listsInUse) {
        wanted.try_emplace(key);
    }
    for (const Move* move : moves) {
        for (const ThrottleKey& key : keysOf(*move)) {
            if (key.topic.isEmpty()) {
                wanted[{move->place.topic, -1, key.leaderSide}].append(
                    QString("%1:%2").arg(move->place.partition).arg(key.broker));
            }
            if (metadata.isLive(key.broker)) {
                wanted.try_emplace(key);
            }
        }
    }
    Values values;
    std::map<ThrottleKey, Error> failures;
    for (const auto& [key, current] : read(keysIn(wanted))) {
        if (!current) {
            // A hidden rate could not be restored, so it stays in force. A deleted topic needs no throttle.
            if (current.error().kind != ErrorKind::Unsupported && current.error().kind != ErrorKind::NotFound) {
                failures[key] = current.error();
            } else if (key.topic.isEmpty()) {
                m_yielded.insert(key);
            }
        } else if (key.topic.isEmpty()) {
            if (claimRate(key, *current)) {
                values[key] = QString::number(m_job.throttle);
            }
        } else {
            m_job.throttles.try_emplace(key, *current);
            m_listsInUse.insert(key);
            // The broker that was asked may not have heard of the last write yet.
            const ThrottleValue list = listWith(key, *current, wanted[key], foreign);
            if (list != *current || (m_applied.contains(key) && list != m_applied.at(key))) {
                values[key] = list;
            } else if (wanted[key].isEmpty()) {
                m_listsInUse.erase(key);
            }
        }
    }
    if (const auto saved = values.empty() ? Result<>() : m_journal.update(m_job); !saved) {
        return Failure(saved.error());
    }
    failures.merge(m_mover.setThrottles(m_permit, values, {}));
    for (const auto& [key, value] : values) {
        if (!failures.contains(key)) {
            m_applied[key] = value;
        }
        if (!failures.contains(key) && value != m_job.throttles[key].earlier) {
            m_changes[key] = {key.text(), m_job.throttles[key].earlier, value};
        }
    }
    return failures;
}

QString ThrottleKeeper::foreignRatesNote() const
{
    const auto keys = m_yielded | std::views::transform(&ThrottleKey::broker);
    const std::set<int> brokers(keys.begin(), keys.end());
    return brokers.empty() ? QString()
                           : QString("Another tool's throttle is in force on %1.")
                                 .arg(brokersText({brokers.begin(), brokers.end()}).toLower());
}

bool ThrottleKeeper::uses(int broker, const auto& moveIndexes) const
{
    return std::ranges::any_of(moveIndexes, [&](size_t index) {
        return contains(m_job.plan.moves[index].before, broker) || contains(m_job.plan.moves[index].after, broker);
    });
}

std::set<int> ThrottleKeeper::brokersInNeed(const OngoingMoves& ongoing)
{
    std::map<ThrottleKey, std::set<int>> brokersOfLists;
    for (const auto& [place, move] : ongoing) {
        for (const bool leaderSide : {true, false}) {
            brokersOfLists[{place.topic, -1, leaderSide}].insert(move.replicas.begin(), move.replicas.end());
        }
    }
    std::set<int> brokers;
    for (const auto& [key, list] : m_mover.readThrottles(keysIn(brokersOfLists), {})) {
        if (!list || !entriesOf(*list).isEmpty()) {
            brokers.merge(brokersOfLists[key]);
        }
    }
    return brokers;
}

ThrottleKeeper::Values ThrottleKeeper::planRestoring(const OngoingMoves& ongoing, bool evenIfRestored,
                                                     std::map<ThrottleKey, std::optional<Error>>& left)
{
    const std::set<int> inNeed = brokersInNeed(ongoing);
    Values values;
    for (const auto& [key, current] : read(keysIn(m_job.throttles))) {
        const ThrottleRecord& record = m_job.throttles.at(key);
        if (!current) {
            if (current.error().kind != ErrorKind::NotFound) {
                left[key] = current.error();
            }
            continue;
        }
        ThrottleValue restored = record.earlier;
        if (!key.topic.isEmpty()) {
            restored = listWith(key, *current, {}, ongoing);
            if (restored != listWith(key, *current, {}, {})) {
                left[key] = std::nullopt;
            }
        } else if (*current != record.earlier) {
            const bool ours = *current && record.written.contains(**current);
            // An earlier rate that is the stricter one serves the other moves at least as well.
            const bool stricter = ours && record.earlier && record.earlier->toLongLong() <= (*current)->toLongLong();
            const bool needed =
                *current && inNeed.contains(key.broker) && (!stricter || uses(key.broker, m_job.started));
            if (needed) {
                left[key] = std::nullopt;
            }
            if (needed || !ours) {
                continue;
            }
        }
        if (restored != *current || (evenIfRestored && m_applied.contains(key) && m_applied.at(key) != restored)) {
            values[key] = restored;
        }
    }
    return values;
}

QStringList ThrottleKeeper::restore()
{
    constexpr int attempts = 6;
    std::map<ThrottleKey, std::optional<Error>> left;
    for (int attempt = 0; attempt < attempts && !m_job.throttles.empty(); ++attempt) {
        sleepUntil(Clock::now() + attempt * std::chrono::milliseconds(150), {});
        left.clear();
        const auto ongoing = m_mover.listMoves({});
        if (!ongoing) {
            for (const auto& [key, record] : m_job.throttles) {
                left[key] = ongoing.error();
            }
            continue;
        }
        const Values values = planRestoring(*ongoing, attempt == 0, left);
        if (values.empty()) {
            break;
        }
        const auto failures = m_mover.setThrottles(m_permit, values, {});
        for (const auto& [key, value] : values) {
            left[key] =
                failures.contains(key) ? failures.at(key) : Error{.summary = "The broker still reports the throttle."};
        }
    }
    std::erase_if(m_job.throttles, [&](const auto& entry) { return !left.contains(entry.first); });
    m_onlyKeptForOthers = std::ranges::none_of(left, [this](const auto& entry) {
        const auto& [key, error] = entry;
        return error &&
               (!key.topic.isEmpty() || uses(key.broker, std::views::iota(size_t{0}, m_job.plan.moves.size())));
    });
    return leftoverNotes(left);
}

std::vector<ValueChange> ThrottleKeeper::changes() const
{
    const auto all = std::views::values(m_changes);
    return {all.begin(), all.end()};
}

} // namespace topicscope
