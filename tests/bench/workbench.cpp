#include "tests/bench/comparison.h"
#include "tests/support/records.h"

#include <random>

namespace topicscope::bench {
namespace {

using namespace test;

constexpr int fullSize = 2'000'000;
constexpr int partitions = 6;

/// JSON of about 500 bytes, with the counted field after most of the others.
QString ordersTopic(const Brokers& brokers, const GatedCluster& cluster, int records)
{
    std::minstd_rand random(1);
    QByteArrayList words(5000);
    std::ranges::generate(words, [&] { return QByteArray::number(quint64{random()} % 1'000'000'000, 36) + ' '; });
    const QByteArrayList statuses{"open", "paid", "shipped", "refunded", "cancelled"};
    QFile file(scratchPath("orders"));
    std::ignore = file.open(QIODevice::WriteOnly);
    for (int i = 0; i < records; ++i) {
        const auto below = [&](unsigned limit) { return QByteArray::number(quint64{random()} % limit); };
        QByteArray value = R"({"id":)" + QByteArray::number(i) + R"(,"customer":{"id":"c-)" + below(50'000) +
                           R"(","tier":)" + below(4) + R"(},"amount":)" + below(1000) + R"(,"items":[{"sku":"s-)" +
                           below(900) + R"(","count":1},{"sku":"s-)" + below(900) + R"(","count":2}],"status":")" +
                           statuses[static_cast<qsizetype>(random() % 5)] + R"(","note":")";
        while (value.size() < 495) {
            value += words[static_cast<qsizetype>(random() % words.size())];
        }
        file.write("k-" + QByteArray::number(i) + '|' + value + "\"}\n");
    }
    file.close();
    QString topic = quickTopic(cluster, "orders", partitions);
    brokers.kcat({"-P", "-t", topic, "-K|", "-l", file.fileName()});
    file.remove();
    return topic;
}

class Commands {
public:
    explicit Commands(const Brokers& brokers) : m_brokers(brokers), m_cluster(brokers.connect().cluster) {}

    [[nodiscard]] QString kcatReading(const QString& topic) const
    {
        return QString("kcat -b %1 -C -e -q -t %2 -X fetch.wait.max.ms=10 -X queued.min.messages=10000000 -X "
                       "queued.max.messages.kbytes=2097151")
            .arg(m_brokers.address(), topic);
    }

    [[nodiscard]] QString query(const QString& sql) const
    {
        return QString("'%1' query --bootstrap-server %2 \"%3\"").arg(cliProgram, m_brokers.address(), sql);
    }

    [[nodiscard]] QString counting(const QString& topic) const
    {
        return query("select count(*), value ->> 'status' from " + topic + " group by 2");
    }

    [[nodiscard]] QString joining(const QString& topic) const
    {
        return query(QString("select count(*) from %1 a join %1 b on a.value ->> 'id' = b.value ->> 'id'").arg(topic));
    }

    /// The command gets a new topic in the place of %1, which must then hold all records.
    [[nodiscard]] Contender copying(const QString& name, const QString& command, int records) const
    {
        return {name, [this, command, records] {
                    const QString target = quickTopic(m_cluster, "copy", partitions, {{"file.delete.delay.ms", "0"}});
                    const double seconds = secondsOf([&] { mustRun("sh", {"-c", command.arg(target)}); });
                    const auto ends =
                        readOffsets(*m_cluster, must(awaitTopic(*m_cluster, target, {})), LogEnd::End, {});
                    if (std::reduce(ends.begin(), ends.end()) != records) {
                        qFatal("%s did not copy every record", qPrintable(command));
                    }
                    must(deleteTopic(m_cluster, target, {}));
                    // Otherwise the next run would pay for writing this one to disk.
                    mustRun("sync", {});
                    return seconds;
                }};
    }

    [[nodiscard]] QString ourCopy(const QString& topic) const
    {
        return QString("'%1' copy --bootstrap-server %2 --topic %3 --to-topic ")
                   .arg(cliProgram, m_brokers.address(), topic) +
               "%1";
    }

private:
    const Brokers& m_brokers;
    GatedCluster m_cluster;
};

/// The first numbers of the output's lines must add up to the records.
Contender counted(const QString& name, const QString& command, int records)
{
    return {name, [command, records] {
                Outcome outcome;
                const double seconds = secondsOf([&] { outcome = mustRun("sh", {"-c", command}); });
                int total = 0;
                for (const QString& line : outcome.lines()) {
                    total += line.simplified().section(' ', 0, 0).toInt();
                }
                if (total != records) {
                    qFatal("%s counted %d records", qPrintable(command), total);
                }
                return seconds;
            }};
}

void judgeGrowth(const QString& what, const Contender& small, const Contender& large)
{
    const auto seconds = compare(what + ", at a tenth of the size and in full", fullSize, {small, large}, 3);
    judge(figure(seconds[1] / seconds[0]) + "× the time at ten times the size", "10× at most",
          seconds[1] <= 10 * seconds[0]);
}

} // namespace

void workbench()
{
    const Brokers brokers({"--brokers", "1"});
    const Commands commands(brokers);
    const QString large = ordersTopic(brokers, brokers.connect().cluster, fullSize);
    const QString small = ordersTopic(brokers, brokers.connect().cluster, fullSize / 10);

    const Contender counting = counted("Topicscope", commands.counting(large), fullSize);
    const auto counts = compare(
        "Count two million JSON records of 500 bytes by a field", fullSize,
        {counting, counted("kcat | jq | sort | uniq -c",
                           commands.kcatReading(large) + " | jq -r .status | LC_ALL=C sort | uniq -c", fullSize)},
        3);
    judge(figure(counts[1] / counts[0]) + "× the speed of the pipeline", "10× or more", counts[1] >= 10 * counts[0]);
    judgeMemory("a count", commands.counting(large));
    judgeGrowth("The count", counted("200,000 records", commands.counting(small), fullSize / 10), counting);
    judgeGrowth("A join of the topic with itself", counted("200,000 records", commands.joining(small), fullSize / 10),
                counted("Topicscope", commands.joining(large), fullSize));
    judgeMemory("a join", commands.joining(large));

    const Contender copying = commands.copying("Topicscope", commands.ourCopy(large), fullSize);
    const QString piped = commands.kcatReading(large) + " -K'|' | kcat -P -K'|' -b " + brokers.address() + " -t %1";
    const auto copies = compare("Copy them to another topic", fullSize,
                                {copying, commands.copying("kcat -C | kcat -P", piped, fullSize)}, 3);
    judge(figure(copies[1] / copies[0]) + "× the speed of the pipeline", "1× or more", copies[1] >= copies[0]);
    judgeGrowth("The copy", commands.copying("200,000 records", commands.ourCopy(small), fullSize / 10), copying);
}

} // namespace topicscope::bench
