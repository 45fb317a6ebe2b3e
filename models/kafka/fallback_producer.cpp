#include "models/kafka/fallback_producer.h"

#include <mutex>

namespace topicscope::kafka {
namespace {

const QString withoutIdempotence = "The cluster refused this account a producer id, so the records are sent without "
                                   "idempotence. They keep their order, but a retry may write a duplicate.";

class FallbackProducer : public Producer {
public:
    using Reopen = std::function<Result<std::unique_ptr<Producer>>(const std::stop_token&)>;

    FallbackProducer(std::unique_ptr<Producer> idempotent, Reopen reopen)
        : m_producer(std::move(idempotent)), m_reopen(std::move(reopen))
    {
    }

    /// For a cluster that is known to refuse.
    explicit FallbackProducer(std::unique_ptr<Producer> plain)
        : m_producer(std::move(plain)), m_notes{withoutIdempotence}
    {
        std::call_once(m_firstSent, [] {});
    }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        std::optional<bool> taken;
        std::call_once(m_firstSent, [&] { taken = sendFirst(record, stop); });
        return taken ? *taken : current()->send(record, stop);
    }

    void finish(std::stop_token stop) override { current()->finish(stop); }
    [[nodiscard]] ProducerReport report() const override { return withNotes(current()->report()); }
    ProducerReport finalReport() override { return withNotes(current()->finalReport()); }

private:
    bool sendFirst(const OutgoingRecord& record, const std::stop_token& stop)
    {
        if (!m_producer->send(record, stop)) {
            return false;
        }
        m_producer->finish(stop);
        const auto failures = m_producer->report().failures;
        auto plain = !failures.isEmpty() && refusesIdempotence(failures.first().error) ? m_reopen(stop) : cancelled();
        if (!plain) {
            return true;
        }
        {
            const std::scoped_lock lock(m_mutex);
            m_producer = std::move(*plain);
            m_notes = {withoutIdempotence};
        }
        return m_producer->send(record, stop);
    }

    [[nodiscard]] std::shared_ptr<Producer> current() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_producer;
    }

    [[nodiscard]] ProducerReport withNotes(ProducerReport report) const
    {
        const std::scoped_lock lock(m_mutex);
        report.notes = m_notes;
        return report;
    }

    mutable std::mutex m_mutex;
    std::once_flag m_firstSent;
    std::shared_ptr<Producer> m_producer;
    Reopen m_reopen;
    QStringList m_notes;
};

} // namespace

Result<std::unique_ptr<Producer>> createFallbackProducer(const ClientSettings& connection, const QString& topic,
                                                         const ProducerSettings& settings, bool knownRefusal,
                                                         const std::stop_token& stop)
{
    ClientSettings inOrder = connection;
    inOrder.properties.insert("max.in.flight.requests.per.connection", "1");
    ProducerSettings plain = settings;
    plain.idempotence = false;
    if (knownRefusal) {
        return createProducer(inOrder, topic, plain, stop)
            .map([](std::unique_ptr<Producer> producer) -> std::unique_ptr<Producer> {
                return std::make_unique<FallbackProducer>(std::move(producer));
            });
    }
    return createProducer(connection, topic, settings, stop)
        .map([&](std::unique_ptr<Producer> producer) -> std::unique_ptr<Producer> {
            return std::make_unique<FallbackProducer>(std::move(producer),
                                                      std::bind_front(createProducer, inOrder, topic, plain));
        });
}

} // namespace topicscope::kafka
