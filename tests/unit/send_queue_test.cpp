#include "models/kafka/send_queue.h"
#include "tests/support/driven_clock.h"
#include "tests/support/programs.h"

#include <QtEndian>

#include <random>

using namespace topicscope;
using namespace topicscope::kafka;
using namespace topicscope::test;

namespace {

/// A log with a broker's rules on epochs and sequences. Each batch holds one record, whose value is its number.
class SequencedLog {
public:
    SendQueue::Answer append(const std::string& batch)
    {
        const int epoch = qFromBigEndian<qint16>(batch.data() + 51);
        const int sequence = qFromBigEndian<qint32>(batch.data() + 53);
        if (epoch == m_epoch && sequence < m_next && sequence >= m_next - 5) {
            return {0};
        }
        const bool fits = m_epoch < 0 || (epoch > m_epoch ? sequence == 0 : epoch == m_epoch && sequence == m_next);
        if (!fits) {
            return {invalid("Out of order."), true};
        }
        m_epoch = epoch;
        m_next = sequence + 1;
        stored.append(std::stoi(batch.substr(batch.size() - 5, 4)));
        return {0};
    }

    QList<int> stored;

private:
    int m_epoch = -1;
    int m_next = 0;
};

} // namespace

class SendQueueTest : public QObject {
    Q_OBJECT

private slots:
    void whateverFailsTheReportIsTrueAndNothingIsRepeatedOrReordered()
    {
        constexpr int records = 60;
        DrivenClock clock;
        for (unsigned seed = 1; seed <= 200; ++seed) {
            std::mt19937 random(seed);
            ProducerReport report;
            SendQueue queue({7}, {.batchBytes = 1, .deliveryTimeoutMs = seed % 2 == 0 ? 300 : 15'000}, report);
            for (int number = 1000; number < 1000 + records; ++number) {
                queue.add({.value = std::to_string(number), .number = number});
            }
            SequencedLog log;
            while (!queue.empty()) {
                std::vector<SendQueue::Departure> underWay;
                while (auto departure = queue.next(true)) {
                    underWay.push_back(std::move(*departure));
                }
                for (const auto& [batch, bytes] : underWay) {
                    const auto fate = random() % 20;
                    SendQueue::Answer answer = fate < 3 ? SendQueue::Answer{} : log.append(bytes);
                    if (fate < 2) {
                        answer = {Failure(Error{.summary = "Refused.", .temporary = fate == 0})};
                    } else if (fate < 5) {
                        answer = {fail(ErrorKind::TimedOut, "The request or its reply was lost.")};
                    }
                    queue.settle(batch, answer);
                }
                clock.advance(100ms);
            }
            QSet<int> failed;
            QSet<int> unknown;
            for (const FailedDeliveries& failure : report.failures) {
                (failure.error.leavesDoubt() ? unknown : failed) +=
                    QSet<int>(failure.numbers.begin(), failure.numbers.end());
            }
            QVERIFY2(std::ranges::adjacent_find(log.stored, std::greater_equal()) == log.stored.end(),
                     qPrintable(QString::number(seed)));
            QCOMPARE(report.delivered + report.failed(), records);
            for (int number = 1000; number < 1000 + records; ++number) {
                QVERIFY2(unknown.contains(number) || log.stored.contains(number) != failed.contains(number),
                         qPrintable(QString("seed %1, record %2").arg(seed).arg(number)));
            }
        }
    }

    void aStopTellsWhatHasLeftFromWhatHasNot()
    {
        ProducerReport report;
        SendQueue queue({7}, {.batchBytes = 1}, report);
        for (int number = 0; number < 3; ++number) {
            queue.add({.value = "v", .number = number});
        }
        QVERIFY(queue.next(true) && !queue.next(true));
        queue.discard(true);
        QCOMPARE(report.failureText(), "2 failed, 1 unknown");
        QCOMPARE(queue.bytes(), 0U);
    }
};

QTEST_GUILESS_MAIN(SendQueueTest)
#include "send_queue_test.moc"
