#include "tests/support/brokers.h"

#include <QDir>
#include <QProcess>

using namespace topicscope::test;

namespace {

int processesMentioning(const QString& folder)
{
    int count = 0;
    for (const QString& id : QDir("/proc").entryList({"[0-9]*"})) {
        QFile commandLine("/proc/" + id + "/cmdline");
        count += commandLine.open(QIODevice::ReadOnly) && commandLine.readAll().contains(folder.toUtf8()) ? 1 : 0;
    }
    return count;
}

} // namespace

class LauncherTest : public QObject {
    Q_OBJECT

private slots:
    void clusterLivesAsLongAsItsLastOwner()
    {
        const QString folder = scratchPath("with space");
        std::array<QProcess, 2> owners;
        QStringList addresses;
        for (QProcess& owner : owners) {
            owner.start("cat", QStringList());
            QVERIFY(owner.waitForStarted());
            addresses.append(mustRun(LAUNCHER, {"--dir", folder, "start", "--brokers", "1", "--owner",
                                                QString::number(owner.processId())})
                                 .out);
        }
        QVERIFY(addresses[0].startsWith("127.0.0.1:"));
        QCOMPARE(addresses[1], addresses[0]);
        mustRun(LAUNCHER, {"--dir", folder, "release", QString::number(owners[0].processId())});
        QCOMPARE(run(LAUNCHER, {"--dir", folder, "address"}).out, addresses[0]);
        QVERIFY(processesMentioning(folder) > 0);

        owners[1].kill();
        AWAIT_EQUAL(processesMentioning(folder), 0);
        QCOMPARE(run(LAUNCHER, {"--dir", folder, "address"}).exitCode, 1);
        owners[0].kill();
        QVERIFY(owners[0].waitForFinished());
    }

    void failedStartSaysWhyAndLeavesNothing()
    {
        const QString folder = scratchPath("broken");
        const Outcome outcome =
            run(LAUNCHER, {"--dir", folder, "start", "--brokers", "1", "--set", "num.io.threads=many"});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err, "num.io.threads");
        QCOMPARE(processesMentioning(folder), 0);
    }

    void withoutADisplayTheWindowSavesAPictureAndStopsItsSandbox()
    {
        const QString picture = scratchPath("window.png");
        const QString folder = scratchPath("sandbox");
        const Outcome outcome = run("env", {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                                            "TOPICSCOPE_SANDBOX_DIR=" + folder, QString(BINARY_DIR "/bin/topicscope"),
                                            "--sandbox", "--topic", "orders", "--screenshot", picture});
        QVERIFY2(outcome.exitCode == 0, qPrintable(outcome.err));
        QVERIFY(contentOf(picture).startsWith("\x89PNG"));
        AWAIT_EQUAL(processesMentioning(folder), 0);
    }
};

QTEST_GUILESS_MAIN(LauncherTest)
#include "launcher_test.moc"
