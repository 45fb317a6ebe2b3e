#include "widgets/connections/pages.h"

#include "widgets/access/access_page.h"
#include "widgets/admin/cleanup_page.h"
#include "widgets/admin/compare_page.h"
#include "widgets/balance/balance_page.h"
#include "widgets/connect/connect_page.h"
#include "widgets/connect/connector_pane.h"
#include "widgets/connections/activity_page.h"
#include "widgets/connections/remedy_routes.h"
#include "widgets/groups/group_browser.h"
#include "widgets/history/history_page.h"
#include "widgets/lab/lab_page.h"
#include "widgets/messages/message_browser.h"
#include "widgets/overview/broker_page.h"
#include "widgets/overview/overview_page.h"
#include "widgets/problems/transactions_page.h"
#include "widgets/query/query_page.h"
#include "widgets/schemas/schemas_page.h"
#include "widgets/shared/controls.h"
#include "widgets/topics/namespaces_page.h"
#include "widgets/topics/topic_page.h"
#include "widgets/topics/topics_page.h"

namespace topicscope {

namespace {

LabPage& labOf(PageHost& host)
{
    return *static_cast<LabPage*>(host.page(PageId::Lab).widget);
}

MessageContext messageContextOf(PageHost& host)
{
    Workspace& workspace = host.workspace();
    const auto showSchema = [&host](const SchemaId& id, const QString& subject) {
        host.go({PageId::Schemas});
        static_cast<SchemasPage*>(host.page(PageId::Schemas).widget)->showSchemaWithId(id, subject);
    };
    const auto follow = [&host](const QString& value, std::int64_t timeMs) {
        host.go({PageId::Messages});
        host.page(PageId::Messages).widget->findChild<MessageBrowser*>()->follow(value, timeMs);
    };
    const auto countBy = [&host](const QString& topic, const RecordField& field) {
        host.go({PageId::Query});
        static_cast<QueryPage*>(host.page(PageId::Query).widget)->countBy(topic, field);
    };
    return {workspace,  FormatStore(workspace.profile().bootstrapServers), [&host] { return labOf(host).script(); },
            showSchema, [&host] { return host.openWorkspaces(); },         follow,
            countBy};
}

auto partitionOpener(PageHost& host)
{
    return [&host](const QString& topic, int partition) {
        host.go({.page = PageId::Topic, .subject = topic, .partition = partition});
    };
}

auto plannerOpener(PageHost& host)
{
    return [&host](const Goal& goal) {
        host.go({PageId::Balance});
        static_cast<BalancePage*>(host.page(PageId::Balance).widget)->planFor(goal);
    };
}

Page buildBroker(PageHost& host)
{
    auto* page = new BrokerPage(host.workspace());
    QObject::connect(page, &BrokerPage::partitionChosen, page, partitionOpener(host));
    QObject::connect(page, &BrokerPage::planRequested, page, plannerOpener(host));
    return {page, [page](const Place& place) { page->showBroker(place.subject.toInt()); },
            [page](Place& place) { place.subject = QString::number(page->broker()); }};
}

Page buildOverview(PageHost& host)
{
    auto* page = new OverviewPage(host.workspace());
    QObject::connect(page, &OverviewPage::partitionChosen, page, partitionOpener(host));
    QObject::connect(page, &OverviewPage::brokerChosen, page,
                     [&host](int broker) { host.go({PageId::Broker, QString::number(broker)}); });
    QObject::connect(page, &OverviewPage::rankingRequested, page, [&host](Field field) {
        host.go({PageId::Topics});
        static_cast<TopicsPage*>(host.page(PageId::Topics).widget)->rankBy(field);
    });
    QObject::connect(page, &OverviewPage::remedyChosen, page,
                     [&host](Remedy remedy, const Problem& problem, Banner* messages) {
                         followRemedy(host, remedy, problem, messages);
                     });
    return {page};
}

Page buildHistory(PageHost& host)
{
    auto* page = new HistoryPage(host.workspace());
    QObject::connect(page, &HistoryPage::eventChosen, page, [&host](const Event& event) {
        if (!event.group.isEmpty()) {
            host.go({PageId::Groups, event.group});
        } else if (!event.topics.isEmpty()) {
            host.go({PageId::Topic, event.topics.front(), "Partitions"});
            static_cast<TopicPage*>(host.page(PageId::Topic).widget)->showRatesAround(event.ms);
        }
    });
    return {page};
}

Page buildTransactions(PageHost& host)
{
    auto* page = new TransactionsPage(host.workspace());
    QObject::connect(page, &TransactionsPage::partitionChosen, page, partitionOpener(host));
    return {page};
}

Page buildNamespaces(PageHost& host)
{
    auto* page = new NamespacesPage(host.workspace());
    QObject::connect(page, &NamespacesPage::namespaceChosen, page,
                     [&host](const QString& name) { host.go({PageId::Topics, name}); });
    return {page};
}

Page buildTopics(PageHost& host)
{
    auto* page = new TopicsPage(host.workspace());
    QObject::connect(page, &TopicsPage::topicChosen, page,
                     [&host](const QString& topic) { host.go({PageId::Topic, topic}); });
    QObject::connect(page, &TopicsPage::cleanupRequested, page, [&host] { host.go({PageId::Cleanup}); });
    QObject::connect(page, &TopicsPage::comparisonRequested, page, [&host](const QStringList& topics) {
        host.go({PageId::Compare});
        static_cast<ComparePage*>(host.page(PageId::Compare).widget)->startWith(topics);
    });
    QObject::connect(page, &TopicsPage::internalShownChanged, page,
                     [&host](bool shown) { host.showInternalTopics(shown); });
    return {page, [page](const Place& place) { page->showNamespace(place.subject); },
            [page](Place& place) { place.subject = page->chosenNamespace(); }};
}

Page buildCleanup(PageHost& host)
{
    auto* page = new CleanupPage(host.workspace());
    QObject::connect(page, &CleanupPage::candidateChosen, page, [&host](bool isGroup, const QString& name) {
        host.go({isGroup ? PageId::Groups : PageId::Topic, name});
    });
    return {page};
}

Page buildConnect(PageHost& host)
{
    auto* page = new ConnectPage(host.workspace());
    QObject::connect(page->pane(), &ConnectorPane::topicChosen, page,
                     [&host](const QString& topic) { host.go({PageId::Topic, topic}); });
    QObject::connect(page->pane(), &ConnectorPane::groupChosen, page,
                     [&host](const QString& group) { host.go({PageId::Groups, group}); });
    return {page, [page](const Place& place) { page->showConnector(place.subject); },
            [page](Place& place) { place.subject = page->selectedConnector(); }};
}

Page buildMessages(PageHost& host)
{
    QBoxLayout* layout = ui::column(
        {ui::heading("Messages of many topics", 1.4), {new MessageBrowser(messageContextOf(host), true), 1}});
    layout->setSpacing(0);
    return {ui::panel(layout, ui::pageMargin)};
}

Page buildGroups(PageHost& host)
{
    auto* page = new GroupBrowser(host.workspace(), true);
    QObject::connect(page, &GroupBrowser::partitionChosen, page, partitionOpener(host));
    QObject::connect(page, &GroupBrowser::transactionsRequested, page, [&host] { host.go({PageId::Transactions}); });
    return {page, [page](const Place& place) { page->showGroup(place.subject); },
            [page](Place& place) { place.subject = page->selectedGroup(); }};
}

Page buildSchemas(PageHost& host)
{
    auto* page = new SchemasPage(host.workspace());
    QObject::connect(page, &SchemasPage::topicChosen, page,
                     [&host](const QString& topic) { host.go({PageId::Topic, topic}); });
    QObject::connect(page, &SchemasPage::subjectChosen, page, [&host](const QString& subject, int version) {
        host.go({PageId::Schemas, subject, QString::number(version)});
    });
    const auto locate = [page](Place& place) {
        place.subject = page->subject();
        place.tab = QString::number(page->version());
    };
    return {page, [page](const Place& place) { page->showSubject(place.subject, place.tab.toInt()); }, locate};
}

Page buildTopic(PageHost& host)
{
    auto* page = new TopicPage(messageContextOf(host), host.favourites());
    QObject::connect(page, &TopicPage::partitionChosen, page, partitionOpener(host));
    QObject::connect(page, &TopicPage::planRequested, page, plannerOpener(host));
    QObject::connect(page, &TopicPage::deleted, page, [&host](const QString& topic) {
        host.go({PageId::Topics});
        static_cast<TopicsPage*>(host.page(PageId::Topics).widget)->announce(QString("Deleted %1.").arg(topic));
    });
    QObject::connect(page, &TopicPage::labRequested, page, [&host](const QString& topic) {
        labOf(host).useTopic(*host.workspace().metadata().find(topic));
        host.go({PageId::Lab});
    });
    QObject::connect(page, &TopicPage::sampleForLab, page,
                     [&host](const Diagnosis& diagnosis, const SampleRequest& request, const QString& tab) {
                         labOf(host).useSample(diagnosis, request, tab);
                         host.go({PageId::Lab});
                     });
    QObject::connect(
        page, &TopicPage::producerForLab, page,
        [&host](const SampledProducer& producer, const ProducerCensus& census, const SampleRequest& request) {
            labOf(host).useProducer(producer, census, request);
            host.go({PageId::Lab});
        });
    const auto show = [page](const Place& place) {
        page->showTopic(place.subject, place.partition);
        page->showTab(place.tab);
    };
    const auto locate = [page](Place& place) {
        place.subject = page->topic();
        place.tab = page->tab();
    };
    return {page, show, locate};
}

bool onEveryCluster(const Workspace& /*workspace*/)
{
    return true;
}

} // namespace

std::span<const PageKind> pageKinds()
{
    static const std::vector<PageKind> kinds{
        {PageId::Overview, "Overview", "Traffic", "Overview", "Problems, the cluster map and the brokers", "overview",
         onEveryCluster, buildOverview},
        {PageId::Topics, "Topics", "Traffic", "Topics", "Each topic's rate, skew and size", "topics", onEveryCluster,
         buildTopics},
        {PageId::Lab, "Lab", "Traffic", "Lab", "Predict and test where partitioners put your keys", "lab",
         onEveryCluster, [](PageHost& host) { return Page{new LabPage(&host.workspace())}; }},
        {PageId::Groups, "Groups", "Traffic", nullptr, "Consumers, and how far behind they are", "groups",
         [](const Workspace& workspace) { return workspace.cluster()->groups() != nullptr; }, buildGroups},
        {PageId::Messages, "Messages", "Records", "Messages", "Read and search several topics at once", "messages",
         onEveryCluster, buildMessages},
        {PageId::Query, "Query", "Records", "Query", "Run SQL over topics", "query", onEveryCluster,
         [](PageHost& host) { return Page{new QueryPage(host.workspace())}; }, "Ctrl+L"},
        {PageId::Schemas, "Schemas", "Records", "Schemas", "The subjects and versions in the schema registry",
         "schemas", [](const Workspace& workspace) { return workspace.registry() != nullptr; }, buildSchemas},
        {PageId::Connect, "Connect", "Records", "Connect", "Kafka Connect's connectors and tasks", "connect",
         [](const Workspace& workspace) { return workspace.kafkaConnect().client != nullptr; }, buildConnect,
         "Ctrl+Shift+K"},
        {PageId::Namespaces, "Namespaces", "Cluster", "Namespaces", "Namespaces and their policies", "namespaces",
         [](const Workspace& workspace) { return workspace.cluster()->namespaces() != nullptr; }, buildNamespaces},
        {PageId::Balance, "Balance", "Cluster", "Balance", "Move replicas and leaders between brokers", "balance",
         [](const Workspace& workspace) { return workspace.cluster()->replicaMover() != nullptr; },
         [](PageHost& host) { return Page{new BalancePage(host.workspace())}; }},
        {PageId::Acls, "ACLs", "Cluster", "Access", "ACLs, users and quotas", "acls",
         [](const Workspace& workspace) { return workspace.cluster()->aclAdmin() != nullptr; },
         [](PageHost& host) { return Page{new AccessPage(host.workspace())}; }},
        {PageId::History, "History", "Cluster", "History", "What happened on the cluster, and when", "history",
         onEveryCluster, buildHistory},
        {PageId::Activity, "Activity", "Cluster", "Activity", "Running jobs, and the changes made with Topicscope",
         "activity", onEveryCluster, [](PageHost& host) { return Page{new ActivityPage(host.workspace())}; }},
        {PageId::Transactions, "Transactions", nullptr, "Transactions", nullptr, "groups",
         [](const Workspace& workspace) { return workspace.cluster()->transactions() != nullptr; }, buildTransactions},
        {PageId::Compare, "Compare", nullptr, "Compare topics or clusters", nullptr, "topics",
         [](const Workspace& workspace) { return workspace.cluster()->configEditor(Scope::Topic) != nullptr; },
         [](PageHost& host) {
             return Page{new ComparePage(host.workspace(), [&host] { return host.openWorkspaces(); })};
         }},
        {PageId::Cleanup, "Cleanup", nullptr, "Unused topics and groups", nullptr, "topics",
         [](const Workspace& workspace) {
             return workspace.cluster()->topicConfigEditor() && workspace.cluster()->groups();
         },
         buildCleanup},
        {PageId::Topic, "Topic", nullptr, nullptr, nullptr, "topics", onEveryCluster, buildTopic},
        {PageId::Broker, "Broker", nullptr, nullptr, nullptr, "overview", onEveryCluster, buildBroker},
    };
    return kinds;
}

QString titleOf(const PageKind& kind, const Dialect& dialect)
{
    return kind.id == PageId::Groups ? dialect.text(Phrase::GroupsPage) : kind.title;
}

const PageKind& pageKind(PageId id)
{
    return *std::ranges::find(pageKinds(), id, &PageKind::id);
}

} // namespace topicscope
