#include "models/admin/cleanup.h"
#include "models/admin/comparison.h"
#include "models/admin/config_plans.h"
#include "models/admin/group_plans.h"
#include "models/admin/topic_plans.h"
#include "models/admin/undo.h"
#include "models/cluster/changes.h"
#include "models/groups/group_changes.h"
#include "tests/support/acl_changes.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

using namespace topicscope;
using namespace topicscope::test;

namespace {

using Call = MemoryCluster::Call;

/// The topics a, b and c have two partitions of 100 very old records. The group "billing" has read 10 of each of a's.
struct Rig {
    std::shared_ptr<MemoryCluster> memory = std::make_shared<MemoryCluster>();
    ActivityLog log{scratchPath("activity.jsonl")};
    GatedCluster cluster = memory->connect(log).cluster;

    Rig()
    {
        for (const QString topic : {"a", "b", "c"}) {
            memory->addTopic(topic, 2);
            memory->append(topic, 0, 100);
            memory->append(topic, 1, 100);
        }
        memory->setCommit("billing", {"a", 0}, 10);
        memory->setCommit("billing", {"a", 1}, 10);
    }

    [[nodiscard]] Activity newest() const { return must(log.newest()).front(); }
    void set(const QString& topic, const QString& key, const QString& value) const
    {
        must(setTopicConfig(cluster, topic, key, value, {}));
    }

    [[nodiscard]] Batch plan(const QStringList& topics, const ConfigChanges& changes) const
    {
        return must(planTypedConfigs(cluster, Scope::Topic, topics, changes, {}));
    }

    [[nodiscard]] QString valueOf(const QString& topic, const QString& key) const
    {
        const Configs configs = must(readTopicConfigs(*cluster, topic, {}));
        return findConfig(configs, key) ? *findConfig(configs, key)->value : "unset";
    }

    Batch apply(Batch batch, const std::stop_token& stop = {}) const
    {
        must(batch.apply(cluster.gate(), stop));
        return batch;
    }
};

QStringList statuses(const Batch& batch)
{
    QStringList all;
    for (const BatchItem& item : batch.items()) {
        all.append(item.subject + ' ' + item.status());
    }
    all.sort();
    return all;
}

} // namespace

class AdminTest : public QObject {
    Q_OBJECT

private slots:
    void eachTopicHasItsOwnResultUnderOneLogEntry()
    {
        const Rig rig;
        rig.set("a", "segment.ms", "5000");
        rig.set("b", "segment.ms", "3600000");
        const size_t logged = must(rig.log.newest()).size();
        const Batch preview = rig.plan({"a", "b", "c", "gone"}, {{"segment.ms", "1 h"}});
        QCOMPARE(preview.summary(), "2 changes to make. 1 skipped. 1 unchanged.");
        QCOMPARE(rig.valueOf("a", "segment.ms"), "5000");
        QCOMPARE(statuses(rig.apply(preview)), (QStringList{"a done", "b unchanged", "c done", "gone skipped"}));
        QCOMPARE(must(rig.log.newest()).size(), logged + 1);
        QCOMPARE(rig.newest().values, (std::vector<ValueChange>{{"segment.ms of a", "5000", "3600000"},
                                                                {"segment.ms of c", std::nullopt, "3600000"}}));
    }

    void aShorterRetentionTellsWhatIsLostAndWhoHasNotReadIt()
    {
        const Rig rig;
        const Batch batch = rig.plan({"a", "b"}, {{"retention.ms", "1 d"}});
        QVERIFY(batch.risky());
        QCOMPARE(batch.items()[0].note, "Deletes 200 records. Not yet read by billing.");
        QCOMPARE(batch.items()[1].note, "Deletes 200 records.");
        QCOMPARE(rig.memory->count(Call::ListGroups), 1);
        QVERIFY(!rig.plan({"a", "b"}, {{"retention.ms", "no limit"}}).risky());
        rig.memory->setCommit("caught-up", {"b", 0}, 100);
        rig.memory->setCommit("caught-up", {"b", 1}, 100);
        QCOMPARE(must(planTopicDeletion(rig.cluster, {"b"}, {})).items().at(0).note,
                 "Deletes 200 records. The topic has offsets committed by caught-up.");
    }

    void aValueThatChangedAfterThePreviewIsLeftAlone()
    {
        const Rig rig;
        const Batch preview = rig.plan({"a", "b"}, {{"segment.ms", "1"}});
        rig.set("a", "segment.ms", "7");
        QCOMPARE(statuses(rig.apply(preview)), (QStringList{"a failed", "b done"}));
        QCOMPARE(rig.valueOf("a", "segment.ms"), "7");
    }

    void aRefusedItemIsNotLoggedAsReplacedButAnUnansweredOneIs()
    {
        const Rig rig;
        int calls = 0;
        rig.memory->inject(Call::SetConfig, [&](const std::stop_token&) {
            return ++calls == 1 ? Result<>() : fail(calls == 2 ? ErrorKind::NotAuthorized : ErrorKind::TimedOut, "No.");
        });
        QCOMPARE(statuses(rig.apply(rig.plan({"a", "b", "c"}, {{"segment.ms", "1"}}))),
                 (QStringList{"a done", "b failed", "c outcome unknown"}));
        QCOMPARE(rig.newest().outcome, ChangeOutcome::Partial);
        QCOMPARE(rig.newest().edits, (std::vector<Edit>{{Scope::Topic, "a", "segment.ms", std::nullopt, "1"},
                                                        {Scope::Topic, "c", "segment.ms", std::nullopt, "1"}}));
    }

    void aChangeThatCannotBeReadBackIsNotCalledDone()
    {
        const Rig rig;
        rig.memory->inject(Call::ReadConfigs, [&](const std::stop_token&) {
            return rig.memory->count(Call::SetConfig) == 0 ? Result<>() : fail(ErrorKind::NotAuthorized, "No.");
        });
        QCOMPARE(statuses(rig.apply(rig.plan({"a"}, {{"segment.ms", "1"}}))), QStringList("a outcome unknown"));
    }

    void aStopLeavesTheRestUntouched()
    {
        const Rig rig;
        std::stop_source stop;
        Batch batch = must(planTopicDeletion(rig.cluster, {"a", "b", "c"}, {}));
        must(batch.apply(rig.cluster.gate(), stop.get_token(), [&](double) { stop.request_stop(); }));
        QCOMPARE(batch.summary(), "1 of 3 changes made and verified, 2 not tried.");
        QCOMPARE(rig.memory->topicNames(), (QStringList{"b", "c"}));
    }

    void emptyingSparesLaterRecordsAndCompactedAndInternalTopics()
    {
        const Rig rig;
        rig.set("b", "cleanup.policy", "compact");
        rig.memory->editTopic("c", [](Topic& topic) { topic.internal = true; });
        const Batch preview = must(planEmptying(rig.cluster, {"a", "b", "c"}, {}));
        rig.memory->append("a", 0, 5);
        QCOMPARE(statuses(rig.apply(preview)), (QStringList{"a done", "b skipped", "c skipped"}));
        QCOMPARE(readOffsets(*rig.cluster, must(awaitTopic(*rig.cluster, "a", {})), LogEnd::Start, {}),
                 (std::vector<std::int64_t>{100, 100}));
    }

    void anUndoRestoresOwnAndInheritedValuesAndNoticesLaterChanges()
    {
        const Rig rig;
        rig.set("a", "segment.ms", "5");
        rig.apply(rig.plan({"a", "b", "c"}, {{"segment.ms", "6"}, {"my.password", "hunter2"}}));
        const Activity change = rig.newest();
        QVERIFY(!contentOf(rig.log.path()).contains("hunter2"));
        QVERIFY(!must(planUndo(rig.cluster, change, {})).risky());

        rig.set("c", "segment.ms", "9");
        const Batch undo = must(planUndo(rig.cluster, change, {}));
        QCOMPARE(std::ranges::count(undo.items(), true, &BatchItem::risky), 1);
        QCOMPARE(undo.items().back().note, "This value has changed again since the logged change set it to 6.");
        VERIFY_HAS(undo.warnings().join(' '), "Secrets");
        rig.apply(undo);
        QCOMPARE(rig.valueOf("a", "segment.ms") + rig.valueOf("b", "segment.ms"), "5unset");
        QCOMPARE(must(planUndo(rig.cluster, change, {})).summary(), "Nothing to change.");
    }

    void anUndoRestoresOffsetsAfterAResetAndAfterADeletion()
    {
        const Rig rig;
        must(applyReset(rig.cluster, "billing",
                        must(planReset(*rig.cluster, {.group = "billing", .to = ResetRequest::To::Latest}, {})), {}));
        const Activity reset = rig.newest();
        rig.memory->setCommit("billing", {"a", 1}, 50);
        const Batch undo = must(planUndo(rig.cluster, reset, {}));
        QCOMPARE((QList{undo.items()[0].risky, undo.items()[1].risky}), (QList{false, true}));
        rig.apply(undo);
        QCOMPARE(rig.memory->commitOf("billing", {"a", 1}), 10);

        must(applied(rig.cluster, planGroupDeletion(rig.cluster, {"billing"}, {})));
        const Activity deletion = rig.newest();
        must(applied(rig.cluster, planUndo(rig.cluster, deletion, {})));
        QCOMPARE(rig.memory->commitOf("billing", {"a", 0}), 10);
        rig.memory->setMembers("billing", {{"member"}});
        QCOMPARE(planUndo(rig.cluster, reset, {}).error().kind, ErrorKind::GroupActive);
    }

    void aLoggedChangeIsUndoneOnlyOnItsOwnCluster()
    {
        const Activity change = must(ActivityLog(SOURCE_DIR "/tests/samples/activity-v2-edits.jsonl").newest()).at(0);
        QCOMPARE(change.edits, (std::vector<Edit>{{Scope::Topic, "orders", "retention.ms", std::nullopt, "3600000"}}));
        VERIFY_OK(checkUndoable(Gate({"other name", "other:9092", {}, change.clusterId}, false), change));
        VERIFY_HAS(
            checkUndoable(Gate({change.connection, change.servers, {}, "rebuilt"}, false), change).error().summary,
            "another cluster");
    }

    void cleanupSparesWhatIsWrittenReadCompactedOrInternal()
    {
        const Rig rig;
        for (const QString topic : {"compacted", "internal", "app-store-repartition", "assigned", "never"}) {
            rig.memory->addTopic(topic, 1);
        }
        rig.set("compacted", "cleanup.policy", "compact,delete");
        rig.memory->editTopic("internal", [](Topic& topic) { topic.internal = true; });
        rig.memory->addTopic("written", 1);
        rig.memory->appendNow({"written", 0}, 1);
        rig.memory->appendNow({"b", 1}, 1);
        rig.memory->setCommit("nightly", {"b", 1}, 101);
        rig.memory->setCommit("live", {"a", 0}, 1);
        rig.memory->setMembers("live", {{.id = "member", .assignment = {{"assigned", 0}}}});
        const auto found = [&] {
            QStringList keys;
            std::ranges::transform(must(findCleanupCandidates(*rig.cluster, 86'400'000, {})).candidates,
                                   std::back_inserter(keys), &CleanupCandidate::key);
            return keys;
        };
        QCOMPARE(found(), (QStringList{"group billing", "topic c", "topic never"}));
        rig.memory->inject(Call::ReadCommits, [](const std::stop_token&) { return fail(ErrorKind::TimedOut, "No."); });
        QCOMPARE(found(), QStringList());
    }

    void copyingEveryDifferenceLeavesOnlyThoseThatCannotBeCopied()
    {
        const Rig here;
        const Rig there;
        there.memory->addTopic("a", 4);
        there.memory->addTopic("new", 3);
        there.set("new", "segment.ms", "3");
        there.set("b", "segment.ms", "1");
        here.set("c", "segment.ms", "2");
        here.memory->addTopic("b", 5);
        here.memory->addTopic("extra", 1);
        const auto differences = [&] {
            QStringList keys;
            std::ranges::transform(must(compareClusters(*here.cluster, *there.cluster, {})).differences,
                                   std::back_inserter(keys), &Difference::key);
            return keys.replaceInStrings("\n", " ");
        };
        QCOMPARE(differences(), (QStringList{"a partitions", "b partitions", "b segment.ms", "c segment.ms",
                                             "extra topic", "new topic"}));
        here.apply(
            must(planCopying(here.cluster, must(compareClusters(*here.cluster, *there.cluster, {})).differences, {})));
        QCOMPARE(differences(), (QStringList{"b partitions", "extra topic"}));
        QCOMPARE(here.valueOf("new", "segment.ms"), "3");
    }

    void aQuotaEntitySurvivesAnyName()
    {
        for (const QString name : {"alice", "CN=a,OU=b", "<default>", "", "50%25 ü"}) {
            const QuotaEntity entity{{{"user", name}, {"client-id", std::nullopt}}};
            QVERIFY(QuotaEntity::named(entity.name()).parts == entity.parts);
        }
    }
};

QTEST_GUILESS_MAIN(AdminTest)
#include "admin_test.moc"
