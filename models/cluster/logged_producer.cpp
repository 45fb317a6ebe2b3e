#include "models/cluster/logged_producer.h"

#include "models/base/format.h"

#include <atomic>

namespace topicscope {

ChangeReport productionReport(const ProducerReport& report, qint64 handedOver, const ProductionGoal& goal, bool stopped)
{
    ChangeCounts counts{std::max(goal.records.value_or(0), handedOver), report.delivered};
    // Records without a report were still queued or in flight when the producer was destroyed.
    counts.unknown = std::max<qint64>(handedOver - report.delivered - report.failed(), 0);
    QString cause;
    for (const auto& [error, count, numbers] : report.failures) {
        if (error.leavesDoubt()) {
            counts.unknown += count;
        } else if (error.kind != ErrorKind::Cancelled) {
            counts.failed += count;
        }
        if (cause.isEmpty() && error.kind != ErrorKind::Cancelled) {
            cause = ". " + error.summary;
        }
    }
    const QString detail = counts.text("record", "delivered", "not sent");
    if (!stopped || !goal.seconds) {
        return {counts.outcome(), detail + cause, counts};
    }
    // A timed run has no count to fall short of, so only the stop tells that it ended early.
    ChangeOutcome outcome = counts.outcome();
    if (outcome == ChangeOutcome::Done) {
        outcome = counts.done > 0 ? ChangeOutcome::Partial : ChangeOutcome::Failed;
    }
    return {outcome, detail + ", stopped before the planned " + format::duration(*goal.seconds) + cause, counts};
}

namespace {

class LoggedProducer : public Producer {
public:
    LoggedProducer(std::unique_ptr<Producer> producer, GatedCluster cluster, Permit permit, const ProductionGoal& goal)
        : m_cluster(std::move(cluster)), m_producer(std::move(producer)), m_permit(std::move(permit)), m_goal(goal)
    {
    }

    ~LoggedProducer() override
    {
        m_cluster.gate().finish(std::move(m_permit),
                                productionReport(m_producer->report(), m_handedOver, m_goal, m_stopped));
    }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        const bool taken = m_producer->send(record, stop);
        if (taken) {
            m_handedOver.fetch_add(1, std::memory_order_relaxed);
        }
        return taken;
    }

    void finish(std::stop_token stop) override
    {
        if (stop.stop_requested()) {
            m_stopped = true;
        }
        m_producer->finish(stop);
    }

    [[nodiscard]] ProducerReport report() const override { return m_producer->report(); }
    ProducerReport finalReport() override { return m_producer->finalReport(); }

private:
    GatedCluster m_cluster;
    std::unique_ptr<Producer> m_producer;
    Permit m_permit;
    ProductionGoal m_goal;
    std::atomic<bool> m_stopped = false;
    std::atomic<qint64> m_handedOver = 0;
};

} // namespace

Result<std::unique_ptr<Producer>> openProducer(const GatedCluster& cluster, const QString& topic,
                                               const ProducerSettings& settings, const ProductionGoal& goal,
                                               const std::stop_token& stop)
{
    auto permit = cluster.gate().admit(
        {.action = goal.action.isEmpty() ? "Produce to " + topic : goal.action, .requested = goal.records});
    if (!permit) {
        return Failure(permit.error());
    }
    auto producer = cluster->producer(*permit, topic, settings, stop);
    if (!producer) {
        // No record was sent, so even after a time-out the outcome is certain.
        cluster.gate().finish(std::move(*permit),
                              {ChangeOutcome::Failed, "Nothing was sent. " + producer.error().summary});
        return producer;
    }
    return std::make_unique<LoggedProducer>(std::move(*producer), cluster, std::move(*permit), goal);
}

} // namespace topicscope
