#include "widgets/balance/election_dialog.h"

#include "models/balance/elections.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/topics/topic_dialogs.h"

#include <ranges>

namespace topicscope {
namespace {

QString electionPreview(const Metadata& metadata)
{
    // By broker, the partitions that it leads before and after.
    std::map<int, std::pair<int, int>> leaders;
    int moving = 0;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition :
             topic.partitions | std::views::filter([](const Partition& each) { return each.leader.has_value(); })) {
            moving += partition.electable() ? 1 : 0;
            ++leaders[*partition.leader].first;
            ++leaders[partition.electable() ? partition.replicas.front() : *partition.leader].second;
        }
    }
    if (moving == 0) {
        return "No election is needed. Every preferred replica that is in sync already leads its partition.";
    }
    constexpr qsizetype mostNamed = 12;
    QStringList lines;
    for (const auto& [broker, counts] : leaders) {
        if (counts.first != counts.second) {
            lines.append(QString("Broker %1 leads %2 now, and %3 afterwards.")
                             .arg(broker)
                             .arg(format::count(counts.first), format::count(counts.second)));
        }
    }
    return QString("Leadership of %1 will move to the preferred replica. No data is copied. Clients pause for a moment "
                   "while they "
                   "find the new leaders.\n\n")
               .arg(format::counted(moving, "partition")) +
           lines.mid(0, mostNamed).join('\n') + (lines.size() > mostNamed ? "\n…" : "");
}

} // namespace

void askToElectLeaders(QWidget* parent, Workspace& workspace, Banner* messages)
{
    auto* dialog = new ChangeDialog(parent, "Elect the preferred leaders", "Elect");
    QLabel* preview = ui::label(electionPreview(workspace.metadata()).trimmed(), "electionPreview");
    preview->setWordWrap(true);
    dialog->body()->addWidget(preview);
    const auto election = std::make_shared<ClusterElection>();
    dialogs::whenDone(dialog, workspace, [messages, election] {
        messages->showMessage(election->refused.empty() ? Tone::Good : Tone::Warning, election->text());
    });
    dialog->openFor([cluster = workspace.cluster(), election] {
        return [=](const std::stop_token& stop) {
            return electAllPreferredLeaders(cluster, stop).map([&](ClusterElection made) {
                *election = std::move(made);
            });
        };
    });
}

} // namespace topicscope
