#include "models/base/files.h"
#include "tests/support/programs.h"

#include <QFileInfo>
#include <QTest>

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

using namespace topicscope;
using namespace topicscope::test;

/// Every export and every stored file is written this way.
class SavingTest : public QObject {
    Q_OBJECT

private slots:
    void aFullDiskIsNamedAndTheOldFileStays()
    {
        const QString path = scratchFile("kept.txt", "old");
        // Beyond this limit, every write to a file fails as on a full disk.
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tiny{5, usual.rlim_max};
        // The small file fits in Qt's buffer, and the large one does not.
        for (const int size : {100, 1'000'000}) {
            setrlimit(RLIMIT_FSIZE, &tiny);
            const Result<> written = writeFile(path, QByteArray(size, 'x'));
            setrlimit(RLIMIT_FSIZE, &usual);
            QVERIFY(!written);
            QCOMPARE(written.error().detail, "File too large");
            QCOMPARE(contentOf(path), "old");
        }
    }

    void aPlaceThatTakesNoFileIsRefusedWithItsReason()
    {
        const QString pipe = scratchPath("pipe");
        QCOMPARE(mkfifo(qPrintable(pipe), 0600), 0);
        for (const auto& [path, reason] : {std::pair{pipe, "It is not a regular file."},
                                           {scratchPath("absent") + "/a.csv", "No such file or directory"},
                                           {QFileInfo(pipe).path(), "Filename refers to a directory"}}) {
            const Result<> written = writeFile(path, "x");
            QVERIFY(!written);
            QCOMPARE(written.error().detail, reason);
        }
        QVERIFY(!QFileInfo(pipe).isFile());
    }
};

QTEST_GUILESS_MAIN(SavingTest)
#include "saving_test.moc"
