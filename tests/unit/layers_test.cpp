#include "models/base/files.h"
#include "tests/support/programs.h"

#include <QDir>

using namespace topicscope;
using namespace topicscope::test;

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void theLintRefusesAnIncludeThatIsNotNamed_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("include");
        QTest::addColumn<bool>("allowed");
        const auto row = [](const char* name, const char* file, const char* include, bool allowed) {
            QTest::newRow(name) << file << QByteArray(include) << allowed;
        };
        row("named", "models/groups/a.cpp", "\"models/cluster/cluster.h\"", true);
        row("own folder", "models/groups/a.h", "\"models/groups/b.h\"", true);
        row("a subfolder", "models/kafka/wire/a.cpp", "<librdkafka/rdkafka.h>", true);
        row("upwards", "models/base/a.h", "\"models/cluster/cluster.h\"", false);
        row("same row", "models/groups/a.cpp", "\"models/rates/frame.h\"", false);
        row("below, but not named", "models/groups/a.cpp", "\"models/kafka/native.h\"", false);
        row("in angle brackets", "models/groups/a.cpp", "<models/rates/frame.h>", false);
        row("relative", "models/groups/a.cpp", "\"../rates/frame.h\"", false);
        row("through its own folder", "models/groups/a.cpp", "\"models/groups/../rates/frame.h\"", false);
        row("a widget", "models/tables/a.cpp", "\"widgets/shared/banner.h\"", false);
        row("a back end in a page", "widgets/topics/a.cpp", "\"models/pulsar/names.h\"", false);
        row("librdkafka elsewhere", "models/lab/a.cpp", "<librdkafka/rdkafka.h>", false);
        row("a folder that is no layer", "models/new/a.cpp", "\"models/base/error.h\"", false);
    }

    void theLintRefusesAnIncludeThatIsNotNamed()
    {
        const QFETCH(QString, file);
        const QFETCH(QByteArray, include);
        const QFETCH(bool, allowed);
        const QString root = scratchPath("tree");
        QDir().mkpath(QFileInfo(root + '/' + file).path());
        must(writeFile(root + '/' + file, "#include <vector>\n#include " + include + '\n'));
        const Outcome outcome = run(SOURCE_DIR "/packaging/dev/check_layers.sh", {BINARY_DIR "/layers.txt", root});
        QCOMPARE(outcome.exitCode, allowed ? 0 : 1);
        QCOMPARE(outcome.out.startsWith(file + ":2: "), !allowed);
    }
};

QTEST_GUILESS_MAIN(LayersTest)
#include "layers_test.moc"
