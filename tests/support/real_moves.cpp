#include "tests/support/real_moves.h"

#include "models/base/load.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace topicscope::test {

SteadyWriter::SteadyWriter(const Brokers& brokers, const QString& topic)
    : m_brokers(brokers), m_topic(topic), m_thread([this](const std::stop_token& stop) { write(stop); })
{
}

void SteadyWriter::write(const std::stop_token& stop)
{
    rd_kafka_conf_t* settings = rd_kafka_conf_new();
    rd_kafka_conf_set(settings, "bootstrap.servers", qPrintable(m_brokers.address()), nullptr, 0);
    rd_kafka_conf_set(settings, "acks", "all", nullptr, 0);
    rd_kafka_conf_set(settings, "log_level", "0", nullptr, 0);
    rd_kafka_conf_set_opaque(settings, &m_acknowledged);
    rd_kafka_conf_set_dr_msg_cb(settings, [](rd_kafka_t*, const rd_kafka_message_t* message, void* acknowledged) {
        if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
            static_cast<QSet<QString>*>(acknowledged)
                ->insert(QString::fromUtf8(static_cast<const char*>(message->key), message->key_len));
        }
    });
    std::array<char, 256> reason{};
    const kafka::Client client(rd_kafka_new(RD_KAFKA_PRODUCER, settings, reason.data(), reason.size()));
    const kafka::TopicHandle topic(rd_kafka_topic_new(client.get(), qPrintable(m_topic), nullptr));
    QByteArray value(100, 'x');
    for (int number = 0; sleepUntil(Clock::now() + std::chrono::milliseconds(10), stop); ++number) {
        const QByteArray key = "steady-" + QByteArray::number(number);
        rd_kafka_produce(topic.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                         key.constData(), key.size(), nullptr);
        rd_kafka_poll(client.get(), 0);
    }
    rd_kafka_flush(client.get(), 30'000);
}

QString SteadyWriter::losses()
{
    m_thread = {};
    const QStringList stored = m_brokers.kcat({"-C", "-t", m_topic, "-e", "-q", "-f", "%k\\n"}).lines();
    const qsizetype lost = (m_acknowledged - QSet(stored.begin(), stored.end())).size();
    return lost == 0 && m_acknowledged.size() > 100
               ? QString()
               : QString("%1 of %2 acknowledged records are lost").arg(lost).arg(m_acknowledged.size());
}

QString filledTopic(const Brokers& brokers, const QString& stem, const QString& assignment, int recordsEach)
{
    QString topic = brokers.newTopic(stem, {"--replica-assignment", assignment});
    for (int partition = 0; partition <= assignment.count(','); ++partition) {
        brokers.kcat({"-P", "-t", topic, "-p", QString::number(partition), "-X", "batch.size=50000"},
                     (QByteArray(10'000, 'x') + '\n').repeated(recordsEach));
    }
    return topic;
}

QStringList throttlesByKafkaTool(const Brokers& brokers, const QString& topic)
{
    static const QRegularExpression throttle(R"(^\s*(\S+\.throttled\.\S+))", QRegularExpression::MultilineOption);
    const QString configs = brokers.tool("configs", {"--describe", "--entity-type", "brokers"}).out +
                            brokers.tool("configs", {"--describe", "--topic", topic}).out;
    QStringList found;
    for (const auto& match : throttle.globalMatch(configs)) {
        found.append(match.captured(1));
    }
    found.sort();
    return found;
}

QMap<int, QMap<QString, qint64>> sizesByKafkaTool(const Brokers& brokers)
{
    QMap<int, QMap<QString, qint64>> sizes;
    const QJsonDocument answer =
        QJsonDocument::fromJson(brokers.tool("log-dirs", {"--describe"}).lines().last().toUtf8());
    for (const QJsonValue broker : answer["brokers"].toArray()) {
        QMap<QString, qint64>& own = sizes[broker["broker"].toInt()];
        for (const QJsonValue replica : broker["logDirs"][0]["partitions"].toArray()) {
            own[replica["partition"].toString()] = replica["size"].toInteger();
        }
    }
    return sizes;
}

double skewByKafkaTool(const Brokers& brokers)
{
    Load load;
    for (const auto& replicas : sizesByKafkaTool(brokers)) {
        load.add(Load::of(replicas).sum);
    }
    return load.skew();
}

} // namespace topicscope::test
