#include "models/balance/move_status.h"

#include "models/base/format.h"

namespace topicscope {

qint64 JobStatus::count(MoveState state) const
{
    return std::ranges::count(moves, state, &MoveProgress::state);
}

QString JobStatus::text() const
{
    QStringList parts{QString("%1 of %2 done")
                          .arg(format::count(count(MoveState::Done)), format::counted(std::ssize(moves), "move"))};
    for (const MoveState state : {MoveState::Copying, MoveState::Failed, MoveState::Cancelled}) {
        if (count(state) > 0) {
            parts.append(format::count(count(state)) + ' ' + moveStateNames[static_cast<int>(state)]);
        }
    }
    if (paused) {
        parts.append("paused");
    } else if (secondsLeft > 0 && std::isfinite(secondsLeft) && obstacle.isEmpty()) {
        parts.append("about " + format::duration(secondsLeft) + " left");
    }
    return (parts.join(", ") + ". " + obstacle).trimmed();
}

JobStatus statusOf(const MoveJob& job, const Metadata& metadata, const Storage& storage)
{
    JobStatus status{.plan = std::make_shared<Plan>(job.plan), .throttle = job.throttle};
    for (const Move& move : job.plan.moves) {
        const Partition* partition = metadata.find(move.place);
        const bool started = job.started.contains(static_cast<int>(status.moves.size()));
        if (partition && partition->moving() && started) {
            status.moves.push_back({MoveState::Copying, storage.copiedShare(move.place, partition->adding)});
        } else if (partition && !partition->moving() && partition->replicas == move.after) {
            status.moves.push_back({MoveState::Done, 1});
        } else {
            status.moves.push_back({job.movesEnded ? MoveState::Cancelled : MoveState::Waiting});
        }
    }
    return status;
}

double CatchUpPace::add(double bytesLeft, Clock::time_point now)
{
    // A throttled broker copies in bursts, some ten seconds apart.
    constexpr std::chrono::seconds window{40};
    m_points.emplace_back(now, bytesLeft);
    while (m_points.size() > 2 && now - m_points[1].first >= window) {
        m_points.pop_front();
    }
    const auto [since, leftThen] = m_points.front();
    if (leftThen <= bytesLeft) {
        return now - since >= window && bytesLeft > 0 ? std::numeric_limits<double>::infinity() : unknownNumber;
    }
    return bytesLeft * toSeconds(now - since) / (leftThen - bytesLeft);
}

Move moveOf(const QString& topic, const Partition& partition, const Storage& storage)
{
    Move move{{topic, partition.id}, partition.replicas, partition.replicas};
    std::erase_if(move.before, [&](int broker) { return contains(partition.adding, broker); });
    std::erase_if(move.after, [&](int broker) { return contains(partition.removing, broker); });
    move.size = storage.sizeAt(storage.positionOf(move.place));
    return move;
}

} // namespace topicscope
