#include "models/problems/watch_settings.h"
#include "tests/support/programs.h"

using namespace topicscope;
using namespace topicscope::test;

class WatchSettingsTest : public QObject {
    Q_OBJECT

private slots:
    void settingsOfVersion1OpenAndBadOnesAreLeftAlone()
    {
        const WatchSettings settings = must(WatchSettings::load(SOURCE_DIR "/tests/samples/watch-v1.json"));
        QCOMPARE(settings.thresholds.at(1), (Threshold{Threshold::Kind::LagSeconds, "billing-*", 300}));
        QCOMPARE(settings.muted.keys(), QStringList("hot-partition orders"));
        QVERIFY(settings.diskPercent == 85 && !settings.notifications && settings.historyMiB == 200);
        for (const QByteArray content : {"{", R"({"format":"topicscope-watch","version":2})",
                                         R"({"format":"topicscope-watch","version":1,"history":"no"})"}) {
            const QString path = scratchFile("watch.json", content);
            QVERIFY(!WatchSettings::update(path, [](WatchSettings&) {}));
            QCOMPARE(contentOf(path), content);
        }
    }
};

QTEST_GUILESS_MAIN(WatchSettingsTest)
#include "watch_settings_test.moc"
