#include "tests/bench/comparison.h"

#include "models/base/clock.h"
#include "tests/support/programs.h"

#include <algorithm>
#include <cstdio>

namespace topicscope::bench {

double secondsOf(const std::function<void()>& work)
{
    const auto started = Clock::now();
    work();
    return toSeconds(Clock::now() - started);
}

std::vector<double> compare(const QString& title, double items, const std::vector<Contender>& contenders, int rounds)
{
    std::printf("\n%s\n", qPrintable(title));
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round <= rounds; ++round) {
        for (size_t i = 0; i < contenders.size(); ++i) {
            if (const double seconds = contenders[i].run(); round > 0) {
                times[i].push_back(seconds);
            }
        }
    }
    std::vector<double> medians;
    for (size_t i = 0; i < contenders.size(); ++i) {
        std::ranges::sort(times[i]);
        medians.push_back(times[i][rounds / 2]);
        std::printf("  %-44s%8.3f s (%.3f to %.3f) %12.0f a second\n", qPrintable(contenders[i].name), medians[i],
                    times[i].front(), times[i].back(), items / medians[i]);
    }
    return medians;
}

QString figure(double value)
{
    int decimals = 0;
    if (value < 10) {
        decimals = 2;
    } else if (value < 100) {
        decimals = 1;
    }
    return QString::number(value, 'f', decimals);
}

void judge(const QString& result, const QString& target, bool met)
{
    std::printf("  %s: %s; the target is %s\n", met ? "Met" : "MISSED", qPrintable(result), qPrintable(target));
}

void judgeMemory(const QString& what, const QString& command)
{
    const QString kibibytes = test::mustRun("sh", {"-c", "env time -f %M " + command}).err.trimmed().section('\n', -1);
    const double peak = kibibytes.toDouble() * 1024 / 1e6;
    judge(QString("a peak of %1 MB for %2").arg(figure(peak), what), "under 200 MB", peak < 200);
}

} // namespace topicscope::bench
