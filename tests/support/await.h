#pragma once

#include <QDeadlineTimer>
#include <QTest>

#include <chrono>

// Qt's own waits evaluate a condition again after it has held, when a broker that lags behind may be the one to
// answer. These end at the first success.

#define AWAIT_WITHIN(limit, condition)                                                                                 \
    do {                                                                                                               \
        if (!topicscope::test::comesTrue(limit, [&] { return static_cast<bool>(condition); })) {                       \
            QVERIFY(condition);                                                                                        \
        }                                                                                                              \
    } while (false)

#define AWAIT_EQUAL_WITHIN(limit, actual, expected)                                                                    \
    do {                                                                                                               \
        if (!topicscope::test::comesTrue(limit, [&] { return (actual) == (expected); })) {                             \
            QCOMPARE(actual, expected);                                                                                \
        }                                                                                                              \
    } while (false)

#define AWAIT(condition) AWAIT_WITHIN(topicscope::test::usualWait, condition)
#define AWAIT_EQUAL(actual, expected) AWAIT_EQUAL_WITHIN(topicscope::test::usualWait, actual, expected)

namespace topicscope::test {

using namespace std::chrono_literals;

/// Longer than a busy machine holds anything up. Shorter than the program's slow polls of 30 s, so that a missing
/// refresh still fails its test.
constexpr std::chrono::seconds usualWait{20};

/// Keeps the event loop running meanwhile.
template <class Condition>
bool comesTrue(std::chrono::milliseconds limit, const Condition& holds)
{
    const QDeadlineTimer deadline(limit);
    for (int pauseMs = 0; !holds(); pauseMs = 50) {
        if (deadline.hasExpired()) {
            return false;
        }
        QTest::qWait(pauseMs);
    }
    return true;
}

} // namespace topicscope::test
