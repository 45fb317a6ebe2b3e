#pragma once

#include "tests/support/programs.h"

namespace topicscope::test {

/// A scenario file in which Kafka's Java producer sends ten records a second to one partition.
inline QString javaScenario(int seconds)
{
    return scratchFile("java.json",
                       QString("{'format': 'topicscope-scenario', 'version': 2, 'partitions': 1, 'partitioners': "
                               "['java'], 'workload': {'records': %1, 'rate': 10}, 'run': {'java_producer': true}}")
                           .arg(1 + seconds * 10)
                           .replace('\'', '"')
                           .toUtf8());
}

} // namespace topicscope::test
