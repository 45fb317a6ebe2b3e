#include "models/lab/child_router.h"

#include "models/lab/java_runtime.h"
#include "models/lab/workload_records.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace topicscope {

const QString Script::example = R"(// Spreads the hottest key, and places the others as Java does.
let next = 0;

function partition(key, value, headers, partitions, subtask, topic) {
    if (key === null || key === "user-1") {
        return next++ % partitions;
    }
    return hash.positive(hash.murmur2(key)) % partitions;
}
)";

namespace {

Result<ChildCommand> commandFor(UserCode code, const Scenario& scenario, const std::stop_token& stop)
{
    if (code == UserCode::Class) {
        return checkJavaClass(scenario.javaClass)
            .and_then(
                [&] { return javaCommand(JavaHost::Router, scenario.javaClass.classPath, limits::userCodeMiB, stop); })
            .map([](ChildCommand command) {
                command.arguments.append(QString::number(limits::classCallSeconds));
                return command;
            });
    }
    if (!scenario.scriptAllowed) {
        return fail(ErrorKind::NotAuthorized, "The scenario's script has not been run.", {},
                    "Read it first. Then press Run this script in the window's Script tab, or give --allow-script.");
    }
    return ChildCommand{helperProgram("topicscope-script")};
}

class ChildRouter {
public:
    ChildRouter(const Scenario& scenario, const KeyStream& keys, const RoutingTask& task, const std::stop_token& stop)
        : m_scenario(scenario), m_records(scenario, keys), m_count(keys.records().size()), m_task(task), m_stop(stop),
          m_scripted(task.code == UserCode::Script)
    {
    }

    Result<UserRouting> route()
    {
        auto going = commandFor(m_task.code, m_scenario, m_stop).and_then([this](const ChildCommand& command) {
            return start(command);
        });
        const auto deadline = Clock::now() + std::chrono::seconds(limits::userCodeSeconds);
        while (going && m_routing.assignment.size() < m_count) {
            const size_t expected = m_routing.assignment.size() + sendRecords();
            auto reply = m_child.receive(deadline, m_stop);
            going = reply ? take(*reply, expected) : whyNoReply();
        }
        return going.map([this] { return std::move(m_routing); });
    }

private:
    Result<> start(const ChildCommand& command)
    {
        const auto configs = m_scripted ? QMap<QString, QString>() : configsOf(m_scenario.javaClass);
        return configs.and_then([&](const auto&) { return m_child.start(command); }).map([&] {
            m_child.send(FrameWriter()
                             .text(m_scripted ? m_scenario.script.source : m_scenario.javaClass.name.trimmed())
                             .text(m_scenario.topicName())
                             .number(m_task.partitions)
                             .number(m_task.senders)
                             .number(m_scenario.workload.seed)
                             .text(m_scenario.workload.keyEncodingName())
                             .settings(*configs));
        });
    }

    /// Returns how many it sent.
    int sendRecords()
    {
        constexpr qsizetype enoughBytes = 1 << 20;
        FrameWriter records;
        int count = 0;
        for (size_t record = m_routing.assignment.size(); record < m_count && records.size() < enoughBytes;
             ++record, ++count) {
            records.number(m_task.senderOf(record))
                .bytes(m_records.keyOf(record))
                .content(*m_records.contentOf(record));
        }
        m_child.send(FrameWriter().number(count).append(records));
        return count;
    }

    [[nodiscard]] QString place() const
    {
        const size_t record = std::min(m_routing.assignment.size(), m_count - 1);
        return QString("At record %1, with the key %2.")
            .arg(QString::number(record + 1), keyText(m_records.keyOf(record)));
    }

    Result<> take(FrameReader& reply, size_t expected)
    {
        for (int left = reply.count(); left > 0 && m_routing.assignment.size() < expected; --left) {
            const int partition = reply.number();
            if (partition < 0 || partition >= m_task.partitions) {
                return fail(ErrorKind::InvalidInput,
                            QString("The class returned %1, which is not a valid partition number.").arg(partition),
                            place(), QString("Return a number from 0 to %1.").arg(m_task.partitions - 1));
            }
            m_routing.assignment.push_back(partition);
        }
        const QString kind = reply.text();
        m_routing.kafkaClass = kind == "kafka";
        Error error{reply.number() == 0 ? ErrorKind::InvalidInput : ErrorKind::TimedOut, reply.text().left(400),
                    reply.text(), reply.text()};
        if (error.summary.isEmpty()) {
            return {};
        }
        // Until the code is loaded, the child names no kind, and no record is to blame.
        error.detail = ((kind.isEmpty() ? "" : place()) + '\n' + error.detail).trimmed();
        return Failure(error);
    }

    [[nodiscard]] Result<> whyNoReply() const
    {
        const QString subject = m_scripted ? "The script" : "The class";
        const QString lastWords = m_child.lastWords();
        if (m_stop.stop_requested()) {
            return cancelled();
        }
        if (!m_child.ended()) {
            return fail(ErrorKind::TimedOut,
                        QString("%1 was stopped after %2 s.").arg(subject).arg(limits::userCodeSeconds), {},
                        "Use fewer records, or faster code.");
        }
        if (lastWords.contains("OutOfMemory") || lastWords.contains("std::bad_alloc")) {
            return fail(
                ErrorKind::InvalidInput,
                QString("%1 was stopped: it needs more than %2 MiB of memory.").arg(subject).arg(limits::userCodeMiB),
                {}, "Look for a list or a string that keeps growing.");
        }
        return fail(ErrorKind::Other, subject + " exited before returning a result.", lastWords);
    }

    const Scenario& m_scenario;
    WorkloadRecords m_records;
    size_t m_count;
    const RoutingTask& m_task;
    const std::stop_token& m_stop;
    bool m_scripted;
    ChildProcess m_child;
    UserRouting m_routing;
};

} // namespace

Result<UserRouting> routeByUserCode(const Scenario& scenario, const KeyStream& keys, const RoutingTask& task,
                                    const std::stop_token& stop)
{
    return ChildRouter(scenario, keys, task, stop).route();
}

Result<int> routeRecordByScript(const Script& script, const Record& record, int partitions, std::uint64_t seed,
                                const std::stop_token& stop)
{
    KeyStream keys;
    keys.addRecord(keys.addKey(record.key));
    keys.setContents(
        std::make_shared<Contents>(1, std::make_shared<RecordContent>(RecordContent{record.value, record.headers})));
    const Scenario scenario{.workload = {.pattern = KeyPattern::Sampled,
                                         .seed = static_cast<int>(seed % 1'000'000),
                                         .sampledTopic = record.topic},
                            .script = script};
    return routeByUserCode(scenario, keys, {UserCode::Script, partitions, 1, [](size_t) { return 0; }}, stop)
        .map([](const UserRouting& routing) { return routing.assignment.front(); });
}

int scriptErrorLine(const Error& error)
{
    return QRegularExpression("^Line (\\d+):").match(error.summary).captured(1).toInt();
}

} // namespace topicscope
