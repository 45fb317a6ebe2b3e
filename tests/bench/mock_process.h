#pragma once

#include "models/profiles/profile.h"

#include <QProcess>

namespace topicscope::bench {

/// librdkafka's mock cluster in a process of its own: three brokers, and traffic on up to 200 partitions.
class MockProcess {
public:
    /// The topics are named topic-0, topic-1 and so on.
    MockProcess(int topics, int partitionsEach);
    MockProcess(const MockProcess&) = delete;
    MockProcess& operator=(const MockProcess&) = delete;
    ~MockProcess();

    [[nodiscard]] Profile profile() const { return {"mock", m_address}; }

private:
    QProcess m_process;
    QString m_address;
};

} // namespace topicscope::bench
