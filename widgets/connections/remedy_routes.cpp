#include "widgets/connections/remedy_routes.h"

#include "widgets/balance/balance_page.h"
#include "widgets/balance/election_dialog.h"
#include "widgets/balance/throttle_dialog.h"
#include "widgets/groups/group_browser.h"
#include "widgets/groups/reset_dialog.h"
#include "widgets/problems/transactions_page.h"
#include "widgets/shared/banner.h"
#include "widgets/topics/topic_page.h"

namespace topicscope {
namespace {

template <class Widget>
Widget& openPage(PageHost& host, const Place& place)
{
    host.go(place);
    return *static_cast<Widget*>(host.page(place.page).widget);
}

} // namespace

void followRemedy(PageHost& host, Remedy remedy, const Problem& problem, Banner* messages)
{
    Workspace& workspace = host.workspace();
    const TopicPartition place{problem.topic, problem.partition.value_or(0)};
    switch (remedy) {
    case Remedy::Records:
        openPage<TopicPage>(host, {PageId::Topic, problem.topic}).showRecordsFrom(place.partition, problem.offset);
        break;
    case Remedy::Skip:
        if (const WatchedGroup* group = workspace.groups().find(problem.group)) {
            (new ResetDialog(messages->parentWidget(), workspace, group->lag, {{place.topic, {place.partition}}}))
                ->proposeSkip();
        }
        break;
    case Remedy::Lag:
    case Remedy::Members:
        openPage<GroupBrowser>(host, {PageId::Groups, problem.group}).showMembers(remedy == Remedy::Members);
        break;
    case Remedy::Transactions:
        openPage<TransactionsPage>(host, {PageId::Transactions}).selectHolderOf(place);
        break;
    case Remedy::Broker:
        host.go(problem.broker ? Place{PageId::Broker, QString::number(*problem.broker)} : Place{PageId::Topics});
        break;
    case Remedy::Elect:
        askToElectLeaders(messages->parentWidget(), workspace, messages);
        break;
    case Remedy::TidyUp:
        // A job of our own knows which values to put back.
        if (workspace.rebalancer().found()) {
            openPage<BalancePage>(host, {PageId::Balance}).showMoves();
        } else {
            new ThrottleDialog(messages->parentWidget(), workspace, messages);
        }
        break;
    case Remedy::Plan:
        openPage<BalancePage>(host, {PageId::Balance}).planFor({});
        break;
    case Remedy::Keys:
        host.go({PageId::Topic, problem.topic, "Keys"});
        break;
    case Remedy::Connector:
        host.go({PageId::Connect, problem.subject});
        break;
    case Remedy::Chart:
        openPage<TopicPage>(host, {PageId::Topic, problem.topic, "Partitions"}).showRatesAround(problem.sinceMs);
        break;
    }
}

} // namespace topicscope
