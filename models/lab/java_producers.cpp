#include "models/lab/java_producers.h"

#include "models/cluster/logged_producer.h"
#include "models/lab/child_router.h"
#include "models/lab/java_runtime.h"
#include "models/lab/sample_value.h"

#include <QRandomGenerator>

namespace topicscope {
namespace {

/// resources/java/RunPlan.java reads these fields, after the settings.
FrameWriter planFields(const SendPlan& plan, const JavaRun& run, std::uint32_t runId)
{
    const KeyStream& keys = *plan.keys;
    FrameWriter frame;
    frame.text(plan.topic)
        .number(plan.threads)
        .number(plan.separateProducers ? plan.threads : 1)
        .number(std::lround(plan.rate.value_or(0)))
        .longNumber(plan.maxRecords.value_or(limits::runRecords))
        .longNumber(std::llround(1000 * plan.maxSeconds.value_or(0)))
        .number(runId)
        .bytes(SampleStamp::header)
        .number(plan.valueBytes)
        .bytes(SampleValues(plan.valueBytes).filler())
        .text(run.keyEncoding);
    frame.number(static_cast<std::int64_t>(keys.keyCount()));
    for (size_t index = 0; index < keys.keyCount(); ++index) {
        frame.bytes(keys.key(index));
    }
    frame.number(std::ssize(keys.records()));
    for (const std::uint32_t keyIndex : keys.records()) {
        frame.number(keyIndex);
    }
    const auto named = plan.settings.partitioner.isEmpty() ? std::ssize(keys.records()) : 0;
    frame.number(named);
    for (std::ptrdiff_t record = 0; record < named; ++record) {
        frame.number(plan.prediction->partitionOf(record, keys.records()[record]));
    }
    frame.number(plan.contents ? std::ssize(*plan.contents) : 0);
    for (size_t record = 0; plan.contents && record < plan.contents->size(); ++record) {
        frame.content(*(*plan.contents)[record]);
    }
    return frame;
}

/// resources/java/HandedTokens.java reads these fields.
FrameWriter tokenFields(const Token& token)
{
    return FrameWriter().text(token.value).longNumber(token.expiresAtMs);
}

void readDeliveries(FrameReader& frame, ProducerReport& report)
{
    for (int buckets = frame.count(); buckets > 0; --buckets) {
        const std::int64_t microseconds = frame.longNumber();
        const std::int64_t count = frame.longNumber();
        report.latency.add(microseconds, count);
        report.delivered += count;
    }
    for (int failures = frame.count(); failures > 0; --failures) {
        const Error error{.summary = QString("Kafka's Java producer reports %1.").arg(frame.text()),
                          .detail = frame.text(),
                          .inconclusive = frame.number() != 0};
        report.addFailures(error, frame.longNumber());
    }
}

class JavaProducers : public Sending {
public:
    JavaProducers(GatedCluster cluster, SendPlan plan, Permit permit, const ProductionGoal& goal)
        : m_cluster(std::move(cluster)), m_plan(std::move(plan)), m_permit(std::move(permit)), m_goal(goal),
          m_sentByThread(m_plan.threads)
    {
        m_progress.predicted.resize(m_plan.prediction->counts.size());
    }

    ~JavaProducers() override
    {
        ChangeReport report = productionReport(m_progress.report, m_progress.sent, m_goal, m_stoppedAt.has_value());
        if (m_progress.error) {
            report.detail += ". " + m_progress.error->summary;
            report.outcome = m_progress.sent == 0 ? ChangeOutcome::Failed : report.outcome;
        }
        m_cluster.gate().finish(std::move(m_permit), report);
    }

    Result<> start(const JavaRun& run, const std::stop_token& stop)
    {
        // The same patience as librdkafka's producers have.
        QMap<QString, QString> settings{
            {"max.block.ms", QString::number(m_plan.settings.deliveryTimeoutMs)},
            {"request.timeout.ms", "10000"},
            {"delivery.timeout.ms", QString::number(m_plan.settings.deliveryTimeoutMs + m_plan.settings.lingerMs)},
            {"max.request.size", QString::number(std::max(m_plan.settings.batchBytes, m_plan.settings.recordBytes))}};
        settings.insert(run.settings);
        const auto connection = m_cluster->javaClients()->producerConnection(m_permit, stop);
        const auto token = connection && connection->tokens ? connection->tokens->token(stop) : Token();
        if (m_progress.error = firstError(connection, token); m_progress.error) {
            return Failure(*m_progress.error);
        }
        m_tokens = connection->tokens;
        m_sentToken = token->value;
        // Last, so that a scenario's configs can change neither the brokers nor the login.
        settings.insert(connection->settings);
        const FrameWriter frame = tokenFields(*token)
                                      .settings(connection->routes)
                                      .settings(settings)
                                      .append(planFields(m_plan, run, m_runId));
        constexpr qint64 bufferMiB = 40;
        const qint64 heapMiB = limits::userCodeMiB + 4 * (frame.size() >> 20) +
                               bufferMiB * (m_plan.separateProducers ? m_plan.threads : 1);
        const auto started =
            javaCommand(JavaHost::Producer, run.classPath, heapMiB, stop).and_then([this](ChildCommand command) {
                command.arguments.append(QString::number(limits::classCallSeconds));
                return m_child.start(command);
            });
        m_progress.error = firstError(started);
        m_movedAt = Clock::now();
        return started.map([&] { m_child.send(frame); });
    }

    SendProgress await(Clock::time_point time, const std::stop_token& stop) override
    {
        if (stop.stop_requested() && !m_stoppedAt) {
            m_stoppedAt = Clock::now();
            m_child.closeInput();
        }
        while (!m_progress.finished) {
            passOnNewToken(stop);
            auto frame = m_child.receive(time, m_stoppedAt ? std::stop_token() : stop);
            if (!frame) {
                checkOnChild();
                break;
            }
            take(*frame);
        }
        return m_progress;
    }

    [[nodiscard]] std::uint32_t runId() const override { return m_runId; }

private:
    void passOnNewToken(const std::stop_token& stop)
    {
        if (const auto token = m_tokens && !m_stoppedAt ? m_tokens->token(stop) : cancelled();
            token && std::exchange(m_sentToken, token->value) != token->value) {
            m_child.send(tokenFields(*token));
        }
    }

    void take(FrameReader& frame)
    {
        m_progress.finished = frame.number() != 0;
        m_progress.client = "kafka-clients " + frame.text();
        m_progress.seconds = static_cast<double>(frame.longNumber()) / 1e9;
        m_progress.report = {.requests = frame.longNumber(), .connections = frame.number()};
        const auto& records = m_plan.keys->records();
        for (int thread = 0; thread < m_plan.threads; ++thread) {
            const std::int64_t sent = std::min<std::int64_t>(frame.longNumber(), limits::runRecords);
            for (std::int64_t& counted = m_sentByThread[thread]; counted < sent; ++counted, ++m_progress.sent) {
                const size_t position = static_cast<size_t>(counted * m_plan.threads + thread) % records.size();
                ++m_progress.predicted[m_plan.prediction->partitionOf(position, records[position])];
            }
        }
        for (int producers = frame.count(); producers > 0; --producers) {
            readDeliveries(frame, m_progress.report);
        }
        if (const std::int64_t steps = m_progress.sent + m_progress.report.delivered + m_progress.report.failed();
            std::exchange(m_steps, steps) != steps) {
            m_movedAt = Clock::now();
        }
        if (const QString cause = frame.text(); !cause.isEmpty()) {
            m_progress.error = Error{
                ErrorKind::Other, "Kafka's Java producer stopped with an error: " + cause.section('\n', 0, 0).left(300),
                (frame.text() + '\n' + m_child.lastWords()).trimmed()};
        }
    }

    /// Gives up on a JVM that has died, that ignores a stop, or in which nothing moves.
    void checkOnChild()
    {
        const auto patience = std::chrono::minutes(1) + std::chrono::milliseconds(m_plan.settings.lingerMs);
        if (m_child.ended()) {
            m_progress.error =
                Error{ErrorKind::Other, "The Java process ended before the trial did.", m_child.lastWords()};
        } else if (Clock::now() - m_movedAt > patience) {
            m_progress.error = Error{ErrorKind::TimedOut, "The Java process was stopped: it sent nothing for a minute.",
                                     m_child.lastWords()};
        }
        m_progress.finished =
            m_progress.error || (m_stoppedAt && Clock::now() - *m_stoppedAt > std::chrono::seconds(3));
    }

    GatedCluster m_cluster;
    SendPlan m_plan;
    Permit m_permit;
    ProductionGoal m_goal;
    std::uint32_t m_runId = QRandomGenerator::global()->generate();
    ChildProcess m_child;
    SharedTokens m_tokens;
    QByteArray m_sentToken;
    SendProgress m_progress;
    std::vector<std::int64_t> m_sentByThread;
    std::int64_t m_steps = 0;
    Clock::time_point m_movedAt;
    std::optional<Clock::time_point> m_stoppedAt;
};

} // namespace

Result<std::unique_ptr<Sending>> startJavaProducers(const GatedCluster& cluster, const SendPlan& plan,
                                                    const JavaRun& run, const std::stop_token& stop)
{
    if (!cluster->javaClients()) {
        return unsupported("take records from Kafka's Java producer");
    }
    const ProductionGoal goal{plan.maxSeconds ? std::nullopt : std::optional<qint64>(plan.maxRecords), plan.maxSeconds};
    return cluster.gate()
        .admit({.action = "Produce to " + plan.topic, .requested = goal.records})
        .and_then([&](Permit&& permit) {
            auto producers = std::make_unique<JavaProducers>(cluster, plan, std::move(permit), goal);
            return producers->start(run, stop).map([&] { return std::unique_ptr<Sending>(std::move(producers)); });
        });
}

} // namespace topicscope
