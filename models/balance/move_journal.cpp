#include "models/balance/move_journal.h"

#include "models/balance/json_fields.h"
#include "models/balance/plan_file.h"
#include "models/base/files.h"
#include "models/base/format.h"

#include <QDir>
#include <QFileInfo>
#include <QUrl>

namespace topicscope {
namespace {

const JsonFormat jobFormat{"topicscope-move-job", 1, 256 << 20};
const JsonFormat requestFormat{"topicscope-move-request", 1, 1 << 10};

std::unique_ptr<QLockFile> jobLock(const QString& stem)
{
    auto lock = std::make_unique<QLockFile>(stem + ".lock");
    // A job may run for days, so only the death of its process frees the lock.
    lock->setStaleLockTime(0);
    return lock;
}

} // namespace

QString MoveJob::interruptionText() const
{
    return QString(movesEnded ? "The job of %1 that started at %2 has left throttles behind."
                              : "The job of %1 that started at %2 was interrupted.")
        .arg(format::counted(std::ssize(plan.moves), "move"), format::moment(startedMs));
}

MoveJournal::MoveJournal(const QString& clusterId)
    : m_stem(stateFolder() + "/moves/cluster-" + QUrl::toPercentEncoding(clusterId))
{
}

bool MoveJournal::exists() const
{
    return QFileInfo::exists(m_stem + ".job.json");
}

Result<std::optional<MoveJob>> MoveJournal::read() const
{
    if (!exists()) {
        return std::nullopt;
    }
    const auto content = jobFormat.read(m_stem + ".job.json");
    auto plan = loadPlan(m_stem + ".plan.json");
    if (auto error = firstError(content, plan)) {
        error->advice = "Check the cluster's moves and throttles by hand, then delete " + m_stem + ".job.json.";
        // The job may have ended meanwhile.
        return exists() ? Failure(*error) : Result<std::optional<MoveJob>>();
    }
    const QJsonObject& file = *content;
    MoveJob job{.plan = std::move(*plan),
                .throttle = file["throttle"].toInteger(1),
                .diskPercent = file["disk_percent"].toInt(defaultDiskPercent),
                .startedMs = file["started_ms"].toInteger(),
                .movesEnded = file["moves_ended"].toBool()};
    for (const QJsonValue index : file["started"].toArray()) {
        if (index.toInt(-1) >= 0 && index.toInt() < std::ssize(job.plan.moves)) {
            job.started.insert(index.toInt());
        }
    }
    for (const QJsonValue entry : file["throttles"].toArray()) {
        const ThrottleKey key{entry["topic"].toString(), entry["broker"].toInt(-1), entry["side"] == "leader"};
        job.throttles[key] = {entry["earlier"].isString() ? ThrottleValue(entry["earlier"].toString()) : std::nullopt,
                              entry["written"].toVariant().toStringList()};
    }
    return job;
}

Result<> MoveJournal::begin(const MoveJob& job) const
{
    return savePlan(m_stem + ".plan.json", job.plan).and_then([&] { return update(job); });
}

Result<> MoveJournal::update(const MoveJob& job) const
{
    QJsonArray throttles;
    for (const auto& [key, record] : job.throttles) {
        QJsonObject entry{{"side", key.leaderSide ? "leader" : "follower"},
                          {"earlier", record.earlier ? *record.earlier : QJsonValue()}};
        if (key.topic.isEmpty()) {
            entry["broker"] = key.broker;
            entry["written"] = QJsonArray::fromStringList(record.written);
        } else {
            entry["topic"] = key.topic;
        }
        throttles.append(entry);
    }
    return jobFormat.write(m_stem + ".job.json", {{"throttle", qint64{job.throttle}},
                                                  {"disk_percent", job.diskPercent},
                                                  {"started_ms", job.startedMs},
                                                  {"moves_ended", job.movesEnded},
                                                  {"started", idsToJson({job.started.begin(), job.started.end()})},
                                                  {"throttles", throttles}});
}

void MoveJournal::remove() const
{
    for (const char* suffix : {".job.json", ".plan.json", ".request.json"}) {
        QFile::remove(m_stem + suffix);
    }
}

Result<std::unique_ptr<QLockFile>> MoveJournal::lock() const
{
    const QString folder = QFileInfo(m_stem).absolutePath();
    QDir().mkpath(folder);
    auto held = jobLock(m_stem);
    if (held->tryLock(500)) {
        // A request that is left over was meant for an earlier run.
        QFile::remove(m_stem + ".request.json");
        return held;
    }
    if (held->error() == QLockFile::LockFailedError) {
        return fail(ErrorKind::AlreadyExists, "Topicscope is already running a reassignment job on this cluster.", {},
                    "Wait for that job, or cancel it.");
    }
    return fail(ErrorKind::Storage, QString("The job cannot be recorded, because %1 is not writable.").arg(folder));
}

bool MoveJournal::running() const
{
    const auto probe = jobLock(m_stem);
    return !probe->tryLock() && probe->error() == QLockFile::LockFailedError;
}

Result<> MoveJournal::send(const JobRequest& request) const
{
    return requestFormat.write(m_stem + ".request.json",
                               {{"cancel", request.cancel},
                                {"paused", request.paused ? QJsonValue(*request.paused) : QJsonValue()},
                                {"throttle", qint64{request.throttle.value_or(0)}}});
}

bool MoveJournal::requestWaits() const
{
    return QFileInfo::exists(m_stem + ".request.json");
}

JobRequest MoveJournal::takeRequest() const
{
    const QJsonObject request = requestFormat.read(m_stem + ".request.json").value_or(QJsonObject());
    if (!request.isEmpty()) {
        QFile::remove(m_stem + ".request.json");
    }
    const qint64 throttle = request["throttle"].toInteger();
    return {request["cancel"].toBool(), throttle > 0 ? std::optional<std::int64_t>(throttle) : std::nullopt,
            request["paused"].isBool() ? std::optional(request["paused"].toBool()) : std::nullopt};
}

} // namespace topicscope
