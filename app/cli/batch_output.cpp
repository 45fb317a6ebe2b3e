#include "app/cli/batch_output.h"

#include "models/cluster/changes.h"

namespace topicscope::cli {
namespace {

QJsonObject batchItemJson(const BatchItem& item)
{
    QJsonValue before = item.value.before ? QJsonValue(*item.value.before) : QJsonValue();
    const bool inherited = item.inherits && before.toString().endsWith(inheritedMark);
    const auto error = item.outcome ? firstError(*item.outcome) : item.obstacle;
    return {{"subject", item.subject},
            {"item", item.value.item},
            {"before", inherited ? before.toString().chopped(inheritedMark.size()) : before},
            {"before_inherited", inherited},
            {"after", item.value.after ? QJsonValue(*item.value.after) : QJsonValue()},
            {"status", item.status()},
            {"note", textOrNull(item.note)},
            {"error", error && !item.needless() ? QJsonValue(error->oneLine()) : QJsonValue()}};
}

} // namespace

void BatchArguments::declare(Options& options)
{
    options.flag("--dry-run", dryRun, "Show what would change, and change nothing.");
    options.flag("--json", json, "Print JSON Lines.");
}

int BatchArguments::run(Result<Batch> batch, Gate& gate, const std::stop_token& stop) const
{
    if (!batch) {
        return reportArgumentError(batch.error());
    }
    if (const auto applied = dryRun ? Result<>() : batch->apply(gate, stop); !applied) {
        return reportFailure(applied.error());
    }
    Table table{{"SUBJECT", "WHAT", "BEFORE", "AFTER", "STATUS", "NOTE"}};
    for (const BatchItem& item : batch->items()) {
        if (json) {
            printJson(batchItemJson(item));
        } else {
            table.append({item.subject, item.value.item, item.value.before.value_or(""), item.value.after.value_or(""),
                          item.status(), item.remark()});
        }
    }
    printTable(table);
    std::fflush(stdout);
    printMessage((batch->warnings() + QStringList(batch->summary())).join('\n'));
    const ChangeCounts counts = batch->counts();
    return batch->skipped() == 0 && (dryRun || counts.done == counts.requested) ? Success : Failed;
}

} // namespace topicscope::cli
