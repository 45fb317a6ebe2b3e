#include "models/kafka/wire/log_walker.h"
#include "tests/support/batches.h"
#include "tests/support/programs.h"

#include <QRegularExpression>

using namespace topicscope;
using namespace topicscope::kafka::wire;
using namespace topicscope::test;

namespace {

struct Walked {
    QMap<qint64, QByteArray> values;
    QStringList losses;
    LogWalker::End end = LogWalker::End::Exhausted;
    QList<BatchHeader> headers;

    [[nodiscard]] bool reportsLossOf(qint64 offset) const
    {
        static const QRegularExpression named(R"(^Offsets? (\d+)(?: to (\d+))?)");
        return std::ranges::any_of(losses, [&](const QString& loss) {
            const auto match = named.match(loss);
            return match.captured(1).toLongLong() <= offset &&
                   offset <= match.captured(match.lastCapturedIndex()).toLongLong();
        });
    }
};

/// Reads the range as from a broker whose index is sound: each reply starts with the batch that holds the offset.
Walked readLog(const QByteArray& log, const QMap<qint64, qsizetype>& positions, const OffsetRange& range,
               std::int64_t highWatermark, int leaderEpoch = 0, bool compacted = true)
{
    Walked walked;
    const ReadListener listener{[&](size_t, const RecordView& record) {
                                    walked.values.insert(record.offset, QByteArrayView(*record.value).toByteArray());
                                    walked.headers.append(*record.batch);
                                    return true;
                                },
                                {},
                                [&](size_t, const Error& error) { walked.losses.append(error.text()); }};
    LogWalker walker(Isolation::Committed);
    GapJudge gaps([compacted] { return compacted; });
    for (LogCursor cursor{range.from}; cursor.offset < range.to && walked.end == LogWalker::End::Exhausted;) {
        const std::int64_t before = cursor.offset;
        const auto rest = QByteArrayView(log).sliced(*std::prev(positions.upperBound(cursor.offset)));
        const FetchResponse::Partition reply{.highWatermark = highWatermark, .records = {{rest.begin(), rest.end()}}};
        walked.end = walker.walk({reply, gaps, true, leaderEpoch}, range, 0, cursor, listener, {});
        if (cursor.offset == before) {
            break;
        }
    }
    return walked;
}

Walked readBatch(const QByteArray& batch, int records)
{
    return readLog(batch, {{0, 0}}, {.to = records}, records);
}

} // namespace

class BatchesTest : public QObject {
    Q_OBJECT

private slots:
    void noFlippedBitAltersOrHidesARecord()
    {
        QByteArray log;
        QMap<qint64, qsizetype> positions;
        QMap<qint64, QByteArray> written;
        for (int base = 0; base < 12; base += 3) {
            QList<QByteArray> values;
            for (int offset = base; offset < base + 3; ++offset) {
                values.append(written[offset] = "amount " + QByteArray::number(offset));
            }
            positions[base] = log.size();
            log += base == 6 ? batchAround(zstdOf(recordsWith(values)), base, 3, BatchCodec::Zstd)
                             : batchAround(recordsWith(values), base, 3);
        }
        QCOMPARE(readLog(log, positions, {.to = 12}, 12).values, written);
        for (qsizetype bit = 0; bit < 8 * log.size(); ++bit) {
            QByteArray damaged = log;
            damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
            const Walked walked = readLog(damaged, positions, {.to = 12}, 12);
            const QByteArray where = "byte " + QByteArray::number(bit / 8) + ", bit " + QByteArray::number(bit % 8);
            for (const auto& [offset, value] : written.asKeyValueRange()) {
                QVERIFY2(walked.values.contains(offset) ? walked.values[offset] == value : walked.reportsLossOf(offset),
                         where);
            }
            QVERIFY2(walked.values.size() >= 9, where);
        }
    }

    void gapsBetweenSoundNeighboursAreCompactionWhateverThePolicyIsNow()
    {
        QByteArray log;
        QMap<qint64, qsizetype> positions;
        for (const int base : {0, 5, 6, 20}) {
            positions[base] = log.size();
            log += batchAround(recordsWith({"kept"}), base, 1);
        }
        const Walked walked = readLog(log, positions, {.to = 21}, 21, 0, false);
        QCOMPARE(walked.values.keys(), positions.keys());
        QCOMPARE(walked.losses, QStringList());
    }

    void aRangeInsideABatchIsReadExactlyWithItsHeader()
    {
        const QByteArray batch = batchAround(zstdOf(recordsWith({"a", "b", "c", "d"})), 10, 4, BatchCodec::Zstd);
        const Walked walked = readLog(batch, {{10, 0}}, {.from = 11, .to = 13}, 14);
        QCOMPARE(walked.values, (QMap<qint64, QByteArray>{{11, "b"}, {12, "c"}}));
        QCOMPARE(walked.headers[0].codec, BatchCodec::Zstd);
        QCOMPARE(walked.headers[0].recordCount, 4);
        QCOMPARE(walked.headers[0].storedBytes, batch.size());
        QCOMPARE(walked.headers[0].producerId, -1);
    }

    void aBadPayloadUnderAGoodChecksumIsReported_data()
    {
        QTest::addColumn<QByteArray>("batch");
        QTest::addColumn<QString>("reason");
        const QByteArray two = recordsWith({"a", "b"});
        const auto add = [](const char* name, const QByteArray& payload, BatchCodec codec, const char* reason) {
            QTest::newRow(name) << batchAround(payload, 0, 2, codec) << reason;
        };
        const QByteArray junk(40, '\x7e');
        add("gzip", junk, BatchCodec::Gzip, "gzip data cannot be decompressed");
        add("snappy", junk, BatchCodec::Snappy, "snappy data cannot be decompressed");
        add("lz4", junk, BatchCodec::Lz4, "lz4 data cannot be decompressed");
        add("zstd", junk, BatchCodec::Zstd, "zstd data cannot be decompressed");
        add("cut short", zstdOf(two).chopped(3), BatchCodec::Zstd, "ends too soon");
        add("unknown codec", two, static_cast<BatchCodec>(6), "unknown codec 6");
        add("too few records", recordsWith({"a"}), BatchCodec::None, "malformed");
        add("too many records", recordsWith({"a", "b", "c"}), BatchCodec::None, "malformed");
        add("a repeated offset", recordsWith({"a"}).repeated(2), BatchCodec::None, "malformed");
        add("a record of a gigabyte", zstdOf(QByteArray::fromHex("8080808008") + junk), BatchCodec::Zstd,
            "limit of 64 MiB");
        add("a snappy block of a gigabyte", QByteArray::fromHex("8080808004") + junk, BatchCodec::Snappy,
            "limit of 64 MiB");
    }

    void aBadPayloadUnderAGoodChecksumIsReported()
    {
        const QFETCH(QByteArray, batch);
        const QFETCH(QString, reason);
        const Walked walked = readLog(batch + batchAround(zstdOf(recordsWith({"next"})), 2, 1, BatchCodec::Zstd),
                                      {{0, 0}, {2, batch.size()}}, {.to = 3}, 3);
        QCOMPARE(walked.losses.size(), 1);
        VERIFY_HAS(walked.losses[0], reason);
        QVERIFY(walked.reportsLossOf(1));
        QCOMPARE(walked.values[2], "next");
    }

    void aBatchFarLargerThanTheBufferIsReadPieceByPiece()
    {
        QList<QByteArray> values;
        for (const int size : {3, 900'000, 0, 12'000'000, 5, 131'072, 262'144, 70}) {
            values.append(QByteArray(size, static_cast<char>('a' + values.size())));
        }
        const Walked walked = readBatch(batchAround(zstdOf(recordsWith(values)), 0, 8, BatchCodec::Zstd), 8);
        QCOMPARE(walked.losses, QStringList());
        QVERIFY(walked.values.values() == values);
    }

    void anOffsetWrittenAgainByALaterLeaderIsNoticed()
    {
        QByteArray batch = batchAround(recordsWith({"new"}), 0, 1);
        constexpr int leaderEpochAt = 12;
        qToBigEndian(5, batch.data() + leaderEpochAt);
        const auto plannedIn = [&](int epoch) {
            return readLog(batch, {{0, 0}}, {.to = 1, .log = {.leaderEpoch = epoch, .end = 1}}, 1, 5);
        };
        QCOMPARE(plannedIn(5).values[0], "new");
        QCOMPARE(plannedIn(4).end, LogWalker::End::Rewritten);
        QVERIFY(plannedIn(4).values.isEmpty());
    }
};

QTEST_GUILESS_MAIN(BatchesTest)
#include "batches_test.moc"
