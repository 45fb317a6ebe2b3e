#include "models/base/task.h"
#include "tests/bench/comparison.h"
#include "tests/support/programs.h"

#include <QApplication>
#include <QMap>
#include <QProcess>

using namespace topicscope;

/// Runs the benchmarks that the arguments name, or all but the soak. Each gets a process, so its memory is its own.
int main(int argc, char** argv)
{
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QT_QPA_PLATFORM", "offscreen").toUtf8());
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
        qputenv(folder, test::scratchPath("home").toUtf8());
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QMap<QString, void (*)()> benchmarks{{"avro", bench::avro},           {"balancing", bench::balancing},
                                               {"bulk", bench::bulk},           {"describing", bench::describing},
                                               {"groups", bench::groups},       {"launching", bench::launching},
                                               {"polling", bench::polling},     {"producing", bench::producing},
                                               {"ranking", bench::ranking},     {"routing", bench::routing},
                                               {"searching", bench::searching}, {"soak", bench::soak},
                                               {"window", bench::window},       {"past", bench::past},
                                               {"recording", bench::recording}, {"week", bench::week},
                                               {"healthy", bench::healthy},     {"far", bench::far},
                                               {"workbench", bench::workbench}};
    QStringList names = QCoreApplication::arguments().mid(1);
    if (names.size() == 3 && names[0] == "--mock") {
        bench::serveMock(names[1].toInt(), names[2].toInt());
        return 0;
    }
    if (names.isEmpty()) {
        names = benchmarks.keys();
        names.removeAll("soak");
    }
    for (const QString& name : names) {
        if (!benchmarks.contains(name)) {
            std::fprintf(stderr, "The benchmarks are: %s\n", qPrintable(benchmarks.keys().join(", ")));
            return 2;
        }
        if (names.size() == 1) {
            benchmarks[name]();
        } else if (QProcess::execute(QCoreApplication::applicationFilePath(), {name}) != 0) {
            return 1;
        }
    }
    return awaitBackground(std::chrono::seconds(30)) ? 0 : 1;
}
