#include "models/groups/group_progress.h"

#include "models/base/format.h"

#include <QSet>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

using Unread = OldestUnread::Kind;

/// An outage passes for a rare commit until this many commits have followed it.
constexpr size_t waitsRemembered = 8;
constexpr size_t endsRemembered = 16;
/// Readings further apart than this date a record too roughly.
constexpr qint64 longestReadingGapMs = 35'000;
/// How long the age of a moving commit's record, or a failed look-up, stands before the next look-up.
constexpr qint64 lookUpLifeMs = 60'000;
/// Twice the interval at which clients commit by default. A shorter wait needs no explanation.
constexpr auto ordinaryWait = 10s;
/// A reader whose oldest unread record has waited this long when it commits is working through a backlog.
constexpr qint64 backlogMs = 15'000;
/// A rebalance that lasts counts again after this time.
constexpr auto longRebalance = 20s;

} // namespace

QString LagTime::text() const
{
    if (std::isnan(figure())) {
        return format::unknown;
    }
    return (complete ? "" : "≥ ") + format::duration(seconds);
}

std::optional<Unread> GroupProgress::Track::knownKind() const
{
    const bool outdated = lookUp.committed != committed || (lookUp.found.kind == Unread::Nothing && lookUp.end != end);
    return outdated || lookUp.ms == 0 ? std::nullopt : std::optional(lookUp.found.kind);
}

qint64 GroupProgress::Track::arrivalMs() const
{
    if (ends.size() < 2 || ends[0].end > committed || ends[1].end <= committed ||
        ends[1].ms - ends[0].ms > longestReadingGapMs) {
        return -1;
    }
    const double share = (committed + 0.5 - ends[0].end) / (ends[1].end - ends[0].end);
    return ends[0].ms + std::llround(share * (ends[1].ms - ends[0].ms));
}

void GroupProgress::add(const GroupLag& lag)
{
    m_now = lag.time;
    m_nowMs = epochMsOf(lag.time);
    if (m_firstReading == Clock::time_point()) {
        m_firstReading = m_lastSignOfLife = m_lastCommit = m_now;
    }
    if (!lag.error) {
        noteCommits(lag);
        noteTurns(lag);
        noteRebalances(lag.group);
    }
    const bool membersArrived = !lag.error && !std::exchange(m_hasMembers, !lag.group.members.empty()) && m_hasMembers;
    if (lag.error || (membersArrived && m_now != m_firstReading)) {
        m_lastFreshStart = m_now;
    }
    if (membersArrived) {
        // Those were the waits for a reset or for the members' return, and tell nothing of their rhythm.
        m_waits.resize(m_waits.size() - std::min(m_waitsWithoutMembers, m_waits.size()));
    }
    if (m_hasMembers) {
        m_waitsWithoutMembers = 0;
        m_lastSignOfLife = m_now;
        m_commitsSeenWithMembers = m_commitsSeen;
    }
    m_seenAlive |= alive();

    QSet<QString> assignedTopics;
    for (const PartitionLag& partition : lag.partitions) {
        if (partition.member) {
            assignedTopics.insert(partition.place.topic);
        }
    }
    std::map<TopicPartition, Track> next;
    for (const PartitionLag& partition : lag.partitions) {
        auto kept = m_tracks.extract(partition.place);
        Track& track = kept ? next.insert(next.end(), std::move(kept))->second : next[partition.place];
        // New members get their full time to make a first commit.
        if (membersArrived && !track.stuck) {
            track.waitingSince.reset();
        }
        track.expected = assignedTopics.isEmpty() || assignedTopics.contains(partition.place.topic);
        noteLoss(track, partition);
        follow(track, partition);
        judge(track);
    }
    m_tracks = std::move(next);
}

void GroupProgress::noteCommits(const GroupLag& lag)
{
    std::optional<Clock::duration> longestWait;
    for (const PartitionLag& partition : lag.partitions) {
        const auto track = m_tracks.find(partition.place);
        if (track != m_tracks.end() && partition.lag() && track->second.lag >= 0 &&
            partition.committed != track->second.committed) {
            const auto wait = m_now - std::max(track->second.waitingSince.value_or(m_now), m_lastCommit);
            longestWait = std::max(longestWait.value_or(wait), wait);
        }
    }
    if (longestWait) {
        ++m_commitsSeen;
        m_lastCommit = m_lastSignOfLife = m_now;
        m_waits.push_back(*longestWait);
        m_waitsWithoutMembers += m_hasMembers ? 0 : 1;
        if (m_waits.size() > waitsRemembered) {
            m_waits.pop_front();
        }
    }
}

/// Kafka's clients hand out all that they have fetched of one partition before they turn to the next, which with a
/// backlog can take minutes.
void GroupProgress::noteTurns(const GroupLag& lag)
{
    struct Reader {
        std::vector<Track*> tracks;
        Clock::time_point lastMove;
        /// For each partition whose commit has just moved, when it moved before.
        std::vector<Clock::time_point> earlierMoves;
        bool inBacklog = false;
    };
    std::map<std::optional<int>, Reader> readers;
    for (const PartitionLag& partition : lag.partitions) {
        const auto found = m_tracks.find(partition.place);
        if (found == m_tracks.end() || partition.cursor) {
            continue;
        }
        Track& track = found->second;
        Reader& reader = readers[partition.member];
        reader.tracks.push_back(&track);
        reader.lastMove = std::max(reader.lastMove, track.lastMove);
        if (partition.committed != unknownOffset && partition.committed != track.committed) {
            const auto arrival = std::ranges::upper_bound(track.ends, partition.committed, {}, &EndReading::end);
            reader.inBacklog |= arrival != track.ends.end() && m_nowMs - arrival->ms >= backlogMs;
            reader.earlierMoves.push_back(std::exchange(track.lastMove, m_now));
        }
    }
    for (const auto& [member, reader] : readers) {
        // A member that stays on two partitions from one commit to the next reads them side by side.
        const bool sideBySide = member && std::ranges::count(reader.earlierMoves, reader.lastMove) >= 2;
        for (Track* track : reader.tracks) {
            if (reader.inBacklog && !sideBySide && track->lastMove != m_now) {
                track->readerBusyAt = m_now;
            }
        }
    }
}

void GroupProgress::noteLoss(Track& track, const PartitionLag& partition) const
{
    if (partition.status == PartitionLag::Status::Unknown) {
        return;
    }
    // The commit is read before the log's start, so one reading may only have missed a commit.
    if (std::exchange(track.overtaken, partition.isOvertaken()) && track.overtaken) {
        const std::int64_t earlier = track.loss ? track.loss->offsets - track.loss->present : 0;
        const std::int64_t present = partition.start - partition.committed;
        track.loss = {earlier + present, present, m_now};
    } else if (track.loss && m_now - track.loss->lastSeen > lossWindow) {
        track.loss.reset();
    } else if (track.loss) {
        track.loss->present = 0;
    }
}

void GroupProgress::follow(Track& track, const PartitionLag& partition)
{
    if (partition.status == PartitionLag::Status::Unknown) {
        // While a leader or the coordinator is away, no consumer can move on.
        track.waitingSince = track.stuck ? track.waitingSince : std::nullopt;
        track.lag = -1;
        return;
    }
    if (partition.committed != track.committed) {
        m_lastFreshStart = track.stuck ? m_now : m_lastFreshStart;
        track.waitingSince.reset();
        track.stuck = false;
    }
    // Without a commit, a member may have started at the end, so only what arrives later is known to wait.
    const bool arrivedWithoutCommit = partition.status == PartitionLag::Status::NoCommit && partition.member &&
                                      track.end != unknownOffset && (partition.end > track.end || track.waitingSince);
    track.committed = partition.committed;
    track.end = partition.end;
    track.lag = partition.lag().value_or(partition.isHole() ? -1 : 0);

    if (!track.ends.empty() && partition.end < track.ends.back().end) {
        track.ends.clear();
    }
    if (track.ends.size() < endsRemembered) {
        track.ends.push_back({m_nowMs, partition.end});
    }
    while (track.ends.size() > 1 && track.ends[1].end <= track.committed) {
        track.ends.erase(track.ends.begin());
    }

    if (track.lag <= 0 && !arrivedWithoutCommit && !(track.stuck && partition.isHole())) {
        track.waitingSince.reset();
        track.stuck = false;
    } else if (!track.waitingSince) {
        track.waitingSince = m_now;
        track.commitsSeenBeforeWait = m_commitsSeen;
    }
}

void GroupProgress::judge(Track& track) const
{
    const auto kind = track.knownKind();
    if (kind == Unread::Nothing || kind == Unread::OpenTransaction) {
        track.waitingSince.reset();
        track.stuck = false;
    }
    if (!track.waitingSince || track.stuck || !track.expected ||
        m_now - std::max(*track.waitingSince, track.readerBusyAt) < patience()) {
        return;
    }
    // One move elsewhere may be a reset, or a checkpoint that was taken just before the records arrived.
    const bool commitsElsewhere = m_commitsSeen - track.commitsSeenBeforeWait >= 2 && alive();
    if (track.committed == unknownOffset) {
        track.stuck = commitsElsewhere;
        return;
    }
    // If the record cannot be read, a lag of 1 may be a transaction marker.
    const bool recordsWait = kind == Unread::Record || (kind == Unread::Unknown && track.lag > 1);
    track.stuck = recordsWait && (m_hasMembers || commitsElsewhere);
}

void GroupProgress::noteRebalances(const Group& group)
{
    QStringList ids;
    std::ranges::transform(group.members, std::back_inserter(ids), &GroupMember::id);
    const bool rebalancing = group.state.contains("Rebalanc");
    const bool someLeft = !std::ranges::includes(ids, m_memberIds);
    const bool onlyJoined = !someLeft && ids.size() > m_memberIds.size();
    const bool began = rebalancing && !m_rebalancing && !onlyJoined;
    const bool lasts =
        rebalancing && m_rebalancing && !m_rebalances.empty() && m_now - m_rebalances.back() >= longRebalance;
    // Members that leave during a rebalance belong to that rebalance.
    if (group.kind == GroupKind::ConsumerGroup && (began || lasts || (someLeft && !(m_rebalancing && !rebalancing)))) {
        m_rebalances.push_back(m_now);
    }
    while (!m_rebalances.empty() && m_now - m_rebalances.front() > rebalanceWindow) {
        m_rebalances.pop_front();
    }
    if (std::exchange(m_memberIds, ids) != ids && m_now != m_firstReading) {
        m_lastMembershipChange = m_now;
    }
    m_rebalancing = rebalancing;
}

bool GroupProgress::needsLookUp(const Track& track, bool onScreen) const
{
    if (track.lag <= 0) {
        return false;
    }
    const bool recent = m_nowMs - track.lookUp.ms < lookUpLifeMs;
    if (const auto kind = track.knownKind()) {
        return kind == Unread::OpenTransaction || (kind == Unread::Unknown && !recent);
    }
    if (track.waitingSince && m_now - *track.waitingSince >= std::max<Clock::duration>(ordinaryWait, rhythm())) {
        return true;
    }
    // A group that keeps up is soon dated by the readings alone.
    return track.arrivalMs() < 0 && !recent && (onScreen || m_now - m_firstReading >= ordinaryWait);
}

std::vector<PartitionLag> GroupProgress::toLookUp(const GroupLag& lag, bool onScreen) const
{
    // A fetch of old records costs a broker disk reads, so a group that nobody runs is dated by one partition a topic.
    std::map<QString, const PartitionLag*> furthestBehind;
    for (const PartitionLag& partition : lag.partitions) {
        const PartitionLag*& furthest = furthestBehind[partition.place.topic];
        furthest = !furthest || partition.lag() > furthest->lag() ? &partition : furthest;
    }
    std::vector<PartitionLag> wanted;
    for (const PartitionLag& partition : lag.partitions) {
        const auto track = m_tracks.find(partition.place);
        if (track == m_tracks.end() || !needsLookUp(track->second, onScreen)) {
            continue;
        }
        const bool suspect = alive() && track->second.expected && track->second.waitingSince < m_now;
        if (onScreen || suspect || furthestBehind[partition.place.topic] == &partition) {
            wanted.push_back(partition);
        }
    }
    std::ranges::stable_sort(wanted, {},
                             [this](const PartitionLag& each) { return m_tracks.at(each.place).lookUp.ms; });
    return wanted;
}

void GroupProgress::learn(const PartitionLag& asked, const OldestUnread& found)
{
    if (const auto track = m_tracks.find(asked.place); track != m_tracks.end()) {
        track->second.lookUp = {found, asked.committed, asked.end, m_nowMs};
        judge(track->second);
    }
}

bool GroupProgress::alive() const
{
    return m_hasMembers || (m_commitsSeen - m_commitsSeenWithMembers >= 2 && m_now - m_lastCommit <= patience());
}

Clock::duration GroupProgress::rhythm() const
{
    return m_waits.empty() ? Clock::duration() : std::ranges::max(m_waits);
}

bool GroupProgress::commitsRarely() const
{
    return rhythm() > ordinaryWait;
}

bool GroupProgress::rebalancedLately() const
{
    return !m_rebalances.empty() && m_now - m_rebalances.back() <= 45s;
}

bool GroupProgress::isReadInTurns(const TopicPartition& place) const
{
    const auto found = m_tracks.find(place);
    return found != m_tracks.end() && !found->second.stuck && found->second.readerBusyAt + patience() > m_now;
}

std::optional<GroupProgress::Loss> GroupProgress::loss(const TopicPartition& place) const
{
    const auto found = m_tracks.find(place);
    return found == m_tracks.end() ? std::nullopt : found->second.loss;
}

Stall GroupProgress::stall(const TopicPartition& place) const
{
    const auto found = m_tracks.find(place);
    if (found == m_tracks.end()) {
        return Stall::None;
    }
    if (found->second.stuck) {
        return Stall::Stuck;
    }
    return found->second.lag > 0 && found->second.knownKind() == Unread::OpenTransaction ? Stall::Transaction
                                                                                         : Stall::None;
}

Stall GroupProgress::stall(const QString& topic) const
{
    Stall worst = Stall::None;
    for (const auto& [place, track] : m_tracks) {
        if ((track.stuck || track.lookUp.ms > 0) && (topic.isEmpty() || place.topic == topic)) {
            worst = std::max(worst, stall(place));
        }
    }
    return worst;
}

std::optional<Clock::time_point> GroupProgress::waitingSince(const TopicPartition& place) const
{
    const auto found = m_tracks.find(place);
    return found == m_tracks.end() ? std::nullopt : found->second.waitingSince;
}

bool GroupProgress::hasSuspects() const
{
    return (m_hasMembers || m_commitsSeen > 0) && std::ranges::any_of(m_tracks, [this](const auto& entry) {
               const Track& track = entry.second;
               return track.expected && !track.stuck && track.waitingSince == m_firstReading &&
                      track.readerBusyAt < m_firstReading;
           });
}

double GroupProgress::lagSeconds(const Track& track) const
{
    const auto kind = track.knownKind();
    if (track.lag == 0 || (track.lag > 0 && kind == Unread::Nothing)) {
        return 0;
    }
    const auto secondsBetween = [](qint64 fromMs, qint64 toMs) { return std::max<qint64>(toMs - fromMs, 0) / 1000.0; };
    const qint64 timestamp = track.lookUp.found.timestamp;
    if (track.lag > 0 && kind == Unread::Record && timestamp >= 0) {
        return secondsBetween(timestamp, m_nowMs);
    }
    if (const qint64 arrival = track.arrivalMs(); track.lag > 0 && arrival >= 0) {
        return secondsBetween(arrival, m_nowMs);
    }
    // The commit has moved since the look-up, and the group is taken to be as far behind as it was then.
    const bool recent = track.lag > 0 && timestamp >= 0 && m_nowMs - track.lookUp.ms < 2 * lookUpLifeMs &&
                        std::abs(track.committed - track.lookUp.committed) <= track.lag;
    return recent ? secondsBetween(timestamp, track.lookUp.ms) : unknownNumber;
}

double GroupProgress::lagSeconds(const TopicPartition& place) const
{
    const auto found = m_tracks.find(place);
    return found == m_tracks.end() ? unknownNumber : lagSeconds(found->second);
}

LagTime GroupProgress::lagTime(const QString& topic) const
{
    LagTime time;
    for (auto entry = m_tracks.lower_bound({topic, 0});
         entry != m_tracks.end() && (topic.isEmpty() || entry->first.topic == topic); ++entry) {
        const double seconds = lagSeconds(entry->second);
        time.seconds = std::fmax(time.seconds, seconds);
        time.complete = time.complete && !std::isnan(seconds);
    }
    return time;
}

} // namespace topicscope
