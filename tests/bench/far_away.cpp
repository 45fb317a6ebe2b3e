#include "tests/bench/comparison.h"
#include "tests/support/far_side.h"
#include "tests/support/records.h"
#include "tests/support/slow_link.h"

namespace topicscope::bench {

using namespace test;

namespace {

constexpr int farStoredRecords = 500'000;
constexpr int farSentRecords = 100'000;

/// The output goes to a file, and must have that many lines. A negative count is not checked.
Contender farCommand(const QString& name, const QString& program, const QStringList& arguments, qsizetype lines = -1)
{
    return {name, [=] {
                const QString output = scratchPath("output");
                QProcess process;
                process.setStandardOutputFile(output);
                const double seconds = secondsOf([&] {
                    process.start(program, arguments);
                    process.waitForFinished(120'000);
                });
                if (process.exitCode() != 0 || (lines >= 0 && contentOf(output).count('\n') != lines)) {
                    qFatal("%s did not do the work: %s", qPrintable(name), process.readAllStandardError().constData());
                }
                QFile::remove(output);
                return seconds;
            }};
}

void compareFarAway(const QString& title, const QStringList& ourLogin, const QStringList& kcatLogin,
                    const QString& stored, const QString& sink)
{
    const auto ours = [&](const QStringList& arguments, qsizetype lines = -1) {
        return farCommand("topicscope-cli " + arguments.front(), cliProgram, ourLogin + arguments, lines);
    };
    const auto kcat = [&](const QStringList& arguments, qsizetype lines = -1) {
        return farCommand("kcat " + arguments.front(), "kcat", kcatLogin + arguments, lines);
    };
    const auto against = [&](const QString& task, double items, const Contender& own, const Contender& peer,
                             double most) {
        const auto seconds = compare(task + ", " + title, items, {own, peer});
        judge(QString("%1× the time of %2").arg(figure(seconds[0] / seconds[1]), peer.name),
              QString("%1× at most").arg(most), seconds[0] <= most * seconds[1]);
    };
    against("List the topics", 1, ours({"topics", "--list"}, 2), kcat({"-L"}), 1.5);
    // kcat counts back in each of the five partitions, and ends at the count, without waiting for the log's end.
    against("Read the newest 500", 500, ours({"consume", "--topic", stored, "--newest", "500", "--exit-at-end"}, 500),
            kcat({"-C", "-q", "-t", stored, "-o", "-100", "-c", "500"}, 500), 1.5);
    const Contender fullRead = ours({"consume", "--topic", stored, "--exit-at-end"}, farStoredRecords);
    against("Read 500,000 records of 200 bytes", farStoredRecords, fullRead,
            kcat({"-C", "-q", "-t", stored, "-c", QString::number(farStoredRecords)}, farStoredRecords), 1.5);
    const QString file = scratchFile("values", (QByteArray(100, 'v') + '\n').repeated(farSentRecords));
    against("Send 100,000 records of 100 bytes", farSentRecords, ours({"produce", "--topic", sink, "--file", file}),
            kcat({"-P", "-t", sink, "-l", file}), 1.5);
    against("Diagnose the topic", 1, ours({"diagnose", "--topic", stored}), fullRead, 1);
}

} // namespace

void far()
{
    const Brokers brokers(QStringList{"--secure", "--advertise", "127.0.0.1"});
    const GatedCluster cluster = brokers.connect().cluster;
    const QString stored = quickTopic(cluster, "stored", 5);
    const QString sink = quickTopic(cluster, "sink", 5);
    QByteArray records;
    for (int i = 0; i < farStoredRecords; ++i) {
        records += "key-" + QByteArray::number(i % 1000) + ':' + QByteArray::number(i).leftJustified(200, 'v') + '\n';
    }
    brokers.kcat({"-P", "-t", stored, "-K:"}, records);

    const QStringList open = advertisedAddresses(brokers, "OPEN");
    const SlowLink link(open + advertisedAddresses(brokers, "SASL_SSL"), std::chrono::milliseconds(150));
    compareFarAway("at 150 ms", {"--bootstrap-server", open[0]}, {"-b", open[0]}, stored, sink);

    // Kafka 4 refuses the SCRAM login of the librdkafka in Debian's kcat.
    const Profile secured = profileOf(brokers.clientConfig("plain"));
    QString settings = "bootstrap.servers=" + secured.bootstrapServers + '\n';
    for (const auto& [key, value] : secured.settings.asKeyValueRange()) {
        settings += key + '=' + value + '\n';
    }
    const QString file = scratchFile("kcat.conf", settings.toUtf8());
    compareFarAway("at 150 ms with TLS and PLAIN", {"--command-config", file}, {"-F", file}, stored, sink);
}

} // namespace topicscope::bench
