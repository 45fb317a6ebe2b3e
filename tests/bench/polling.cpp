#include "models/base/load.h"
#include "models/workspace/workspace.h"
#include "tests/bench/comparison.h"
#include "tests/bench/mock_process.h"
#include "tests/bench/usage.h"
#include "tests/support/programs.h"

namespace topicscope::bench {

namespace {

constexpr int seconds = 20;

struct Cost {
    double cores = 0;
    /// The share of all partitions and seconds that got a rate.
    double coverage = 0;
};

Cost watch(int topics, int partitionsEach)
{
    const MockProcess mock(topics, partitionsEach);
    Workspace workspace(test::must(connectTo(mock.profile(), {})));
    runFor(5000);
    double rates = 0;
    QObject::connect(&workspace.rates(), &Poller::updated, &workspace,
                     [&] { rates += Load::of(workspace.rates().lastSample().frame->rates).known; });
    const auto before = requestsSent();
    std::array<double, 3> cores{};
    std::ranges::generate(cores, [] { return coresUsed({QCoreApplication::applicationPid()}, seconds); });
    std::ranges::sort(cores);
    const Cost cost{cores[1], rates / (1.0 * topics * partitionsEach * seconds * cores.size())};
    std::printf("  %6d partitions: %5.1f%% of a core (%.1f to %.1f), %.1f%% of the rates, %.0f writes a second\n",
                topics * partitionsEach, cost.cores * 100, cores[0] * 100, cores[2] * 100, cost.coverage * 100,
                static_cast<double>(requestsSent() - before) / (seconds * cores.size()));
    return cost;
}

} // namespace

void polling()
{
    std::printf("\nRates of every partition each second, on the mock cluster\n");
    const Cost small = watch(500, 10);
    const Cost large = watch(5000, 20);
    judge(QString("%1% of the rates on %2% of a core").arg(figure(large.coverage * 100), figure(large.cores * 100)),
          "all, on a third of a core", large.coverage >= 0.98 && large.cores <= 1.0 / 3);
    judge(figure(large.cores / small.cores) + "× the cost of 5,000", "24× at most", large.cores <= 24 * small.cores);
}

} // namespace topicscope::bench
