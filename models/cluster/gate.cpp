#include "models/cluster/gate.h"

#include "models/base/clock.h"

#include <QUuid>

namespace topicscope {

Gate::Gate(Identity identity, bool readOnly, ActivityLog log)
    : m_identity(std::move(identity)), m_readOnly(readOnly), m_log(std::move(log))
{
}

bool Gate::isSameCluster(const Activity& change) const
{
    return change.clusterId.isEmpty() ? change.servers == m_identity.servers : change.clusterId == m_identity.clusterId;
}

std::optional<Error> Gate::logProblem() const
{
    const std::scoped_lock lock(m_mutex);
    return m_logProblem;
}

bool Gate::inProgress(const QString& id) const
{
    const std::scoped_lock lock(m_mutex);
    return m_unfinished.contains(id);
}

Result<> Gate::checkWritable(const QString& action)
{
    if (!m_readOnly) {
        return {};
    }
    Activity blocked = newActivity(action);
    blocked.outcome = ChangeOutcome::Blocked;
    write(blocked);
    return readOnlyRefusal();
}

Result<Permit> Gate::admit(const Intent& intent)
{
    if (const auto writable = checkWritable(intent.action); !writable) {
        return Failure(writable.error());
    }
    Activity activity = newActivity(intent.action);
    activity.finished = false;
    activity.values = intent.values;
    activity.edits = intent.edits;
    if (intent.requested) {
        activity.counts = {.requested = *intent.requested, .unknown = *intent.requested};
    }
    {
        const std::scoped_lock lock(m_mutex);
        m_unfinished.insert(activity.id, activity);
    }
    write(activity);
    return Permit(activity.id);
}

void Gate::finish(Permit permit, const ChangeReport& report)
{
    const QString id = std::move(permit.m_id);
    std::unique_lock lock(m_mutex);
    Activity activity = m_unfinished.value(id);
    lock.unlock();
    activity.time = QDateTime::fromMSecsSinceEpoch(Clock::epochMs());
    activity.finished = true;
    activity.outcome = report.outcome;
    activity.detail = report.detail;
    activity.counts = report.counts;
    activity.values = report.values.value_or(activity.values);
    activity.edits = report.edits.value_or(activity.edits);
    write(activity);
    lock.lock();
    m_unfinished.remove(id);
}

Error Gate::finishWithError(Permit permit, const Error& error)
{
    Error judged = inDoubtUnlessRefused(error);
    ChangeReport report{ChangeOutcome::Unknown, error.summary};
    {
        const std::scoped_lock lock(m_mutex);
        report.counts = m_unfinished.value(permit.m_id).counts;
    }
    if (judged.kind != ErrorKind::OutcomeUnknown) {
        report.outcome = ChangeOutcome::Failed;
        // No value was replaced.
        report.values.emplace();
        report.edits.emplace();
        if (report.counts) {
            report.counts->failed = std::exchange(report.counts->unknown, 0);
        }
    }
    finish(std::move(permit), report);
    return judged;
}

Activity Gate::newActivity(const QString& action) const
{
    return {.time = QDateTime::fromMSecsSinceEpoch(Clock::epochMs()),
            .connection = m_identity.connection,
            .servers = m_identity.servers,
            .login = m_identity.login,
            .action = action,
            .id = QUuid::createUuid().toString(QUuid::Id128),
            .clusterId = m_identity.clusterId};
}

void Gate::write(const Activity& activity)
{
    const auto problem = firstError(m_log.add(activity));
    const std::scoped_lock lock(m_mutex);
    if (problem && problem != m_logProblem) {
        qWarning("%s", qUtf8Printable(problem->text()));
    }
    m_logProblem = problem;
}

Error inDoubtUnlessRefused(const Error& error)
{
    const bool stoppedWaiting = error.kind == ErrorKind::Cancelled && !error.beforeSending;
    if (error.kind == ErrorKind::OutcomeUnknown || !(stoppedWaiting || error.leavesDoubt())) {
        return error;
    }
    const QString cause = stoppedWaiting ? "Stopped before the cluster answered." : error.summary;
    return {ErrorKind::OutcomeUnknown, "Outcome unknown. " + cause, error.detail,
            "The change may still take effect. Look at the cluster's state before trying again."};
}

Failure readOnlyRefusal()
{
    return fail(ErrorKind::ReadOnly, "This connection is read-only, so it changes nothing.", {},
                "Connect with the read-only switch off to make changes.");
}

} // namespace topicscope
