#include "models/lab/lab_run.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

using namespace topicscope;
using namespace topicscope::test;

namespace {

using Call = MemoryCluster::Call;

/// Runs one trial whose offset look-ups meet the fault once its records have been sent.
Trial runWithFaultBeforeReadingBack(const MemoryCluster::Fault& fault)
{
    const auto memory = std::make_shared<MemoryCluster>();
    const Connection connection = memory->connect(ActivityLog(scratchPath("log")));
    const auto inject = [&](const LabRun& run) {
        if (run.trials.at(0).phase == Trial::Phase::ReadingBack) {
            memory->inject(Call::Sweep, fault);
        }
    };
    const Scenario scenario{.workload = {.records = 10}, .partitioners = {"librdkafka"}};
    return must(runLab(connection.cluster, scenario, {}, inject, {})).trials.at(0);
}

} // namespace

class TrialTest : public QObject {
    Q_OBJECT

private slots:
    void anUnknownEndFailsTheTrialWithItsCause()
    {
        const Trial trial = runWithFaultBeforeReadingBack(
            [](const std::stop_token&) { return fail(ErrorKind::NotAuthorized, "Describe is denied."); });
        QCOMPARE(trial.phase, Trial::Phase::Failed);
        QCOMPARE(trial.error->summary,
                 "The records could not be read back. The end offset of partition 0 is unknown. Describe is denied.");
        QVERIFY(!trial.readBack);
    }

    void aSilentLeaderIsAskedAgain()
    {
        int asked = 0;
        const Trial trial = runWithFaultBeforeReadingBack([&](const std::stop_token&) -> Result<> {
            return ++asked < 3 ? fail(ErrorKind::TimedOut, "") : Result<>();
        });
        QCOMPARE(asked, 3);
        QCOMPARE(trial.phase, Trial::Phase::Done);
    }
};

QTEST_GUILESS_MAIN(TrialTest)
#include "trial_test.moc"
