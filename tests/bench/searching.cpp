#include "tests/bench/bare_fetch.h"
#include "tests/bench/comparison.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QFile>
#include <QProcess>

#include <random>

namespace topicscope::bench {
namespace {

using namespace test;

constexpr int matchCount = 20;
const QString needle = "needle-4711";

struct Workload {
    int records = 0;
    int bytes = 0;
    const char* codec = "";
    double targetOverKcat = 0;
};

/// JSON of words that vary as text does.
QString filledTopic(const Brokers& brokers, const GatedCluster& cluster, const Workload& load)
{
    std::minstd_rand random(1);
    QByteArrayList words(5000);
    std::ranges::generate(words, [&] { return QByteArray::number(quint64{random()} % 1'000'000'000, 36) + ' '; });
    const QString path = scratchPath("values");
    QFile file(path);
    std::ignore = file.open(QIODevice::WriteOnly);
    for (int i = 0; i < load.records; ++i) {
        QByteArray value = R"({"id":)" + QByteArray::number(i) + R"(,"customer":"c-)" +
                           QByteArray::number(quint64{random()} % 50'000) + R"(","amount":)" +
                           QByteArray::number(quint64{random()} % 1000) + R"(,"ref":")" +
                           (i % (load.records / matchCount) == 7 ? needle.toUtf8() : "ref-0000000") + R"(","note":")";
        while (value.size() < load.bytes - 5) {
            value += words[static_cast<qsizetype>(random() % words.size())];
        }
        file.write(value + "\"}\n");
    }
    file.close();
    QString topic = quickTopic(cluster, "search", 6);
    brokers.kcat({"-P", "-t", topic, "-l", path, "-z", load.codec, "-X", "sticky.partitioning.linger.ms=1"});
    file.remove();
    return topic;
}

/// From the start of the process to its end.
Contender pipeline(const QString& name, const QString& command)
{
    return {name, [command] {
                QProcess process;
                const double seconds = secondsOf([&] {
                    process.start("sh", {"-c", command});
                    process.waitForFinished(-1);
                });
                if (process.readAllStandardOutput().count('\n') != matchCount) {
                    qFatal("%s did not find every match", qPrintable(command));
                }
                return seconds;
            }};
}

QString searchCommand(const Brokers& brokers, const QString& topic)
{
    return QString("'%1' consume --bootstrap-server %2 --exit-at-end --topic %3 ")
        .arg(cliProgram, brokers.address(), topic);
}

void measureSearch(const Brokers& brokers, const GatedCluster& cluster, const Workload& load)
{
    const QString topic = filledTopic(brokers, cluster, load);
    const QString ours = searchCommand(brokers, topic);
    const QString kcat =
        QString("kcat -b %1 -C -e -q -t %2 -X fetch.wait.max.ms=10 -X max.partition.fetch.bytes=%3 -X "
                "queued.min.messages=10000000 -X queued.max.messages.kbytes=2097151 | LC_ALL=C grep -F %4")
            .arg(brokers.address(), topic);
    const auto bare = [&, ends = brokers.endOffsetsByKafkaTool(topic)] {
        return secondsOf([&] {
            if (countByBareFetch(brokers.address(), topic, ends, needle.toStdString()) != matchCount) {
                qFatal("The bare loop did not find every match");
            }
        });
    };
    std::vector<Contender> contenders{pipeline("Topicscope, text", ours + "--contains " + needle),
                                      pipeline("kcat | grep, 1 MiB fetches", kcat.arg("1048576", needle)),
                                      pipeline("kcat | grep, 8 MiB fetches", kcat.arg("8388608", needle))};
    const bool uncompressed = load.codec == QString("none");
    if (uncompressed) {
        contenders.push_back(pipeline("Topicscope, JSON field", ours + "--where '$.ref == " + needle + "'"));
        contenders.push_back(pipeline("Topicscope, text in any case", ours + "--ignore-case --contains " + needle));
    }
    const auto seconds = compare(QString("Search %1 million JSON records of %2 bytes, with the codec %3")
                                     .arg(load.records / 1'000'000)
                                     .arg(load.bytes)
                                     .arg(load.codec),
                                 load.records, contenders);
    const double kcatSeconds = std::min(seconds[1], seconds[2]);
    const auto judgeOverKcat = [&](const char* what, double time, double least) {
        judge(QString("%1 at %2× the faster kcat").arg(what, figure(kcatSeconds / time)), figure(least) + "× or more",
              kcatSeconds / time >= least);
    };
    judgeOverKcat("text", seconds[0], load.targetOverKcat);

    if (uncompressed) {
        judgeOverKcat("a JSON field", seconds[3], 2.5);
    }
    // These runs are so short that five rounds leave their ratio to chance.
    constexpr int ceilingRounds = 21;
    const auto beside = compare("The same, beside the ceiling", load.records,
                                {contenders[0], {"A bare fetch loop, with no process to start", bare}}, ceilingRounds);
    judge(figure(beside[0] / beside[1]) + "× the time of the bare loop", "1.4× at most", beside[0] <= 1.4 * beside[1]);
    judgeMemory("a search", ours + "--contains " + needle);
}

void measureExpansion(const Brokers& brokers, const GatedCluster& cluster)
{
    std::printf("\nA zstd log of 2,000 values of 900 kB, which expands thousands of times\n");
    const QString topic = quickTopic(cluster, "expanding", 1);
    mustRun("sh", {"-c", R"(for i in $(seq 2000); do cat "$0"; done | kcat -b "$1" -P -t "$2" -z zstd)",
                   scratchFile("value", QByteArray(900'000, 'x') + '\n'), brokers.address(), topic});
    judgeMemory("a search", searchCommand(brokers, topic) + "--contains " + needle);
    judgeMemory("a diagnosis",
                QString("'%1' diagnose --bootstrap-server %2 --topic %3").arg(cliProgram, brokers.address(), topic));
}

} // namespace

void avro()
{
    constexpr int records = 500'000;
    const QString python = BINARY_DIR "/bench-python";
    mustRun("python3", {"-m", "venv", python});
    mustRun(python + "/bin/pip", {"install", "--quiet", "confluent-kafka[avro]==2.16.2"});
    const Brokers brokers({"--brokers", "1"});
    const RealRegistry registry;
    const QString topic = quickTopic(brokers.connect().cluster, "avro", 6);
    const auto peer = [&](const QString& action) {
        return QString("'%1/bin/python' '" SOURCE_DIR "/tests/bench/avro_peer.py' %2 %3 %4 %5 %6 %7 %8")
            .arg(python, action, brokers.address(), registry.address(), topic, QString::number(records),
                 QString::number(matchCount), needle);
    };
    mustRun("sh", {"-c", peer("fill")});
    const QString ours = searchCommand(brokers, topic) + "--schema-registry " + registry.address() + " --where ";
    const auto seconds = compare("Search 500,000 Avro records by a field", records,
                                 {pipeline("Topicscope", ours + "'$.ref == " + needle + "'"),
                                  pipeline("Python, with Confluent's deserializer", peer("search"))});
    judge(figure(seconds[1] / seconds[0]) + "× the speed of Python", "3× or more", seconds[1] >= 3 * seconds[0]);
}

void searching()
{
    const Brokers brokers({"--brokers", "1"});
    const auto cluster = brokers.connect().cluster;
    for (const Workload& load :
         {Workload{2'000'000, 500, "none", 3}, {5'000'000, 100, "lz4", 4.5}, {2'000'000, 500, "zstd", 1.8}}) {
        measureSearch(brokers, cluster, load);
    }
    measureExpansion(brokers, cluster);
}

} // namespace topicscope::bench
