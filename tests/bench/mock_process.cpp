#include "tests/bench/mock_process.h"

#include "tests/bench/comparison.h"
#include "tests/support/mock_cluster.h"

#include <QCoreApplication>

#include <poll.h>
#include <sys/resource.h>

namespace topicscope::bench {

MockProcess::MockProcess(int topics, int partitionsEach)
{
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process.start(QCoreApplication::applicationFilePath(),
                    {"--mock", QString::number(topics), QString::number(partitionsEach)});
    if (!m_process.waitForReadyRead(120'000)) {
        qFatal("The mock cluster did not start.");
    }
    m_address = m_process.readLine().trimmed();
}

MockProcess::~MockProcess()
{
    m_process.closeWriteChannel();
    m_process.waitForFinished();
}

void serveMock(int topics, int partitions)
{
    // Real brokers would not take the two cores from the window.
    setpriority(PRIO_PROCESS, 0, 19);
    const test::MockCluster cluster(3);
    const auto nameOf = [](int topic) { return "topic-" + std::to_string(topic); };
    cluster.createTopics(topics, partitions);
    const auto producer = test::must(kafka::createClient(
        RD_KAFKA_PRODUCER, {.properties = {{"bootstrap.servers", cluster.address()}, {"linger.ms", "500"}}}));
    std::printf("%s\n", qPrintable(cluster.address()));
    // Until standard input closes, so that it ends with its parent.
    for (pollfd input{0, POLLIN}; poll(&input, 1, 500) == 0; rd_kafka_poll(producer.get(), 0)) {
        for (int busy = 0; busy < 200; ++busy) {
            const std::string topic = nameOf(busy / 4 * 97 % topics);
            for (int record = 0; record < (busy == 7 ? 200 : 1 + busy % 9); ++record) {
                rd_kafka_producev(producer.get(), RD_KAFKA_V_TOPIC(topic.c_str()),
                                  RD_KAFKA_V_PARTITION(busy * 37 % partitions), RD_KAFKA_V_END);
            }
        }
    }
}

} // namespace topicscope::bench
