#include "models/cluster/task.h"
#include "tests/bench/comparison.h"

#include <QCoreApplication>
#include <QMap>

#include <cstdio>

using namespace topicscope;

/// Runs the benchmarks that the arguments name, or all of them.
int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QMap<QString, void (*)()> benchmarks{
        {"routing", bench::routing}, {"producing", bench::producing}, {"searching", bench::searching}};
    for (const QString& name : argc > 1 ? QCoreApplication::arguments().mid(1) : benchmarks.keys()) {
        if (!benchmarks.contains(name)) {
            std::fprintf(stderr, "The benchmarks are: %s\n", qPrintable(benchmarks.keys().join(", ")));
            return 2;
        }
        benchmarks[name]();
    }
    return awaitBackground(std::chrono::seconds(30)) ? 0 : 1;
}
