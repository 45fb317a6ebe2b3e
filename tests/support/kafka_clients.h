#pragma once

#include "models/kafka/kafka_cluster.h"
#include "tests/support/programs.h"

namespace topicscope::test {

/// Runs tests/oracles/kafka/RealKafka.java.
inline Outcome realKafka(const QStringList& arguments)
{
    return mustRun(LAUNCHER, QStringList{"tool", "java", SOURCE_DIR "/tests/oracles/kafka/RealKafka.java"} + arguments);
}

/// The cluster as it is where the wire client cannot log in, so that librdkafka does all the reading.
inline std::shared_ptr<Cluster> withoutWire(const QString& servers)
{
    return kafka::createCluster({.properties = {{"bootstrap.servers", servers}}},
                                fail(ErrorKind::Unsupported, "The test has turned the wire client off."));
}

/// Gives a test function one row for each client.
inline void addClientRows()
{
    QTest::addColumn<bool>("wire");
    QTest::newRow("wire") << true;
    QTest::newRow("librdkafka") << false;
}

} // namespace topicscope::test
