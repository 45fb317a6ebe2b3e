#include "tests/bench/comparison.h"
#include "tests/support/records.h"

#include <QFile>

#include <random>

namespace topicscope::bench {
namespace {

using namespace test;

constexpr int records = 2'000'000;
constexpr int recordsPerNeedle = 100'000;
const QString needle = "needle-4711";

/// JSON of about 500 bytes, of words that vary as text does.
QString filledTopic(const Brokers& brokers, const GatedCluster& cluster, int count)
{
    std::minstd_rand random(1);
    const QString path = scratchPath("values");
    QFile file(path);
    std::ignore = file.open(QIODevice::WriteOnly);
    for (int i = 0; i < count; ++i) {
        QByteArray note;
        while (note.size() < 420) {
            note += QByteArray::number(quint64{random()} % 1'000'000'000, 36) + ' ';
        }
        file.write(QString(R"({"id":%1,"customer":"c-%2","amount":%3,"ref":"%4","note":"%5"})"
                           "\n")
                       .arg(i)
                       .arg(random() % 50'000)
                       .arg(random() % 1000)
                       .arg(i % recordsPerNeedle == 7 ? needle : "ref-0000000", QString(note))
                       .toUtf8());
    }
    file.close();
    QString topic = quickTopic(cluster, "search", 6);
    brokers.kcat({"-P", "-t", topic, "-l", path, "-X", "sticky.partitioning.linger.ms=1"});
    file.remove();
    return topic;
}

/// From the start of the process to its end.
Contender pipeline(const QString& name, const QString& command)
{
    return {name, [command] {
                return secondsOf([&] {
                    if (mustRun("sh", {"-c", command}).lines().size() != records / recordsPerNeedle) {
                        qFatal("%s did not find every match", qPrintable(command));
                    }
                });
            }};
}

} // namespace

void searching()
{
    const Brokers brokers({"--brokers", "1"});
    const auto cluster = brokers.connect().cluster;
    const QString topic = filledTopic(brokers, cluster, records);
    const QString ours =
        QString("'" BINARY_DIR "/bin/topicscope-cli' consume --bootstrap-server %1 --exit-at-end --topic ")
            .arg(brokers.address());
    const QString kcat =
        QString("kcat -b %1 -C -e -q -t %2 -X fetch.wait.max.ms=10 -X max.partition.fetch.bytes=%3 -X "
                "queued.min.messages=10000000 -X queued.max.messages.kbytes=2097151 | LC_ALL=C grep -F %4")
            .arg(brokers.address(), topic);
    const QString console = QString("'" LAUNCHER "' tool console-consumer --bootstrap-server %1 --topic %2 "
                                    "--from-beginning --max-messages %3 | LC_ALL=C grep -F %4")
                                .arg(brokers.address(), topic, QString::number(records), needle);
    const auto seconds =
        compare("Search two million JSON records of about 500 bytes", records,
                {pipeline("Topicscope, text", ours + topic + " --contains " + needle),
                 pipeline("kcat | grep, 1 MiB fetches", kcat.arg("1048576", needle)),
                 pipeline("kcat | grep, 8 MiB fetches", kcat.arg("8388608", needle)),
                 pipeline("Kafka's console consumer | grep", console),
                 pipeline("Topicscope, text in any case", ours + topic + " --ignore-case --contains " + needle),
                 pipeline("Topicscope, JSON field", ours + topic + " --where '$.ref == " + needle + "'")});
    const double overKcat = std::min(seconds[1], seconds[2]) / seconds[0];
    judge(QString("%1× the faster kcat").arg(overKcat, 0, 'f', 2), "1× or more, and the aim 2×", overKcat >= 1);
    judge(QString("%1× the console consumer").arg(seconds[3] / seconds[0], 0, 'f', 2), "3× or more",
          seconds[3] >= 3 * seconds[0]);

    const auto peakMiB = [&](const QString& name) {
        std::array<double, 5> peaks{};
        std::ranges::generate(peaks, [&] {
            return mustRun("sh", {"-c", "env time -f %M " + ours + name + " --contains " + needle})
                       .err.trimmed()
                       .section('\n', -1)
                       .toDouble() /
                   1024;
        });
        std::ranges::sort(peaks);
        return peaks[2];
    };
    const double whole = peakMiB(topic);
    const double tenth = peakMiB(filledTopic(brokers, cluster, records / 10));
    judge(QString("a peak of %1 MiB, and %2 MiB at a tenth of the size").arg(whole, 0, 'f', 1).arg(tenth, 0, 'f', 1),
          "within 20%", std::abs(whole - tenth) <= 0.2 * tenth);
}

} // namespace topicscope::bench
