#include "models/base/task.h"
#include "tests/gui/window_driver.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QAbstractButton>
#include <QPlainTextEdit>
#include <QtEndian>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QString textOf(WindowDriver& ui, const QString& box)
{
    return ui.get<QPlainTextEdit>(box).toPlainText();
}

QByteArray orderWith(const QByteArray& field)
{
    return orderSchema.chopped(2) + ',' + quoted(field) + "]}";
}

} // namespace

class SchemasTest : public QObject {
    Q_OBJECT

private:
    void open(WindowDriver& ui, bool readOnly = false) const
    {
        ui.window().open({.name = "test",
                          .bootstrapServers = m_brokers.address(),
                          .schemaRegistry = m_registry.address(),
                          .readOnly = readOnly});
        ui.get("page:Overview");
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;
    RealRegistry m_registry;

private slots:
    void aSubjectIsRegisteredComparedAndDeleted()
    {
        WindowDriver ui;
        open(ui);
        ui.click("page:Schemas");
        ui.click("newSubject");
        ui.type("subjectName", "orders-value");
        ui.type("newSchema", orderSchema);
        ui.confirm();
        AWAIT(textOf(ui, "schemaText").contains("\"name\": \"amount\""));
        QCOMPARE(m_registry.ask("/subjects/orders-value/versions").toArray(), QJsonArray{1});

        ui.click("setCompatibility");
        ui.choose("compatibilityLevel", "BACKWARD");
        ui.confirm();
        QCOMPARE(m_registry.ask("/config/orders-value")["compatibilityLevel"], "BACKWARD");
        AWAIT(ui.text("schemaFacts").contains("BACKWARD"));

        ui.click("newVersion");
        ui.type("newSchema", orderWith("{'name':'note','type':'string'}"));
        ui.click("checkCompatibility");
        AWAIT(ui.text("compatibilityVerdict").contains("Not compatible"));
        ui.click("confirm");
        AWAIT(ui.text("refusal").contains("compatible"));
        ui.type("newSchema", orderWith("{'name':'note','type':'string','default':''}"));
        ui.click("checkCompatibility");
        AWAIT(ui.text("compatibilityVerdict").contains("Compatible. Nothing"));
        ui.confirm();
        AWAIT(textOf(ui, "schemaText").contains("note"));
        ui.choose("comparedVersion", "Against version 1");
        AWAIT_EQUAL(textOf(ui, "schemaText").split('\n').filter(QRegularExpression("^\\+.*note")).size(), 1);

        ui.click("deleteSchema");
        ui.type("typedName", "orders-value");
        ui.confirm();
        QCOMPARE(m_registry.ask("/subjects/orders-value/versions").toArray(), QJsonArray{1});
        ui.click("page:Activity");
        AWAIT(ui.rows("activity").model()->rowCount() >= 4);
    }

    void aReadOnlyConnectionChangesNothing()
    {
        m_registry.publish("kept", orderSchema);
        WindowDriver ui;
        open(ui, true);
        ui.click("page:Schemas");
        ui.rows("subjects").selectKey("kept");
        ui.click("deleteSchema");
        ui.type("typedName", "kept");
        VERIFY_HAS(ui.text("refusal"), "read-only");
        QVERIFY(!ui.get("confirm").isEnabled());
        ui.dismiss();
    }

    void theProduceFormStartsInTheTopicsFormat()
    {
        const QString topic = quickTopic(m_cluster, "encoded", 1);
        const int id = m_registry.publish(topic + "-value", orderSchema);
        WindowDriver ui;
        open(ui);
        ui.openTopic(topic);
        ui.showTab("topicTabs", "Messages");
        ui.click("produce");
        AWAIT_EQUAL(textOf(ui, "sendValue").simplified(), quoted("{ 'id': '', 'amount': 0 }"));
        ui.type("sendValue", quoted("{'id':'o-1','amount':7}"));
        ui.click("send");
        AWAIT(ui.text("sendResult").contains("Sent to partition 0"));
        std::string expected = "?????\6o-1\16";
        expected[0] = 0;
        qToBigEndian<qint32>(id, &expected[1]);
        QVERIFY(scanAll(*m_cluster, {.topics = {topic}}).records.front().value == expected);

        ui.choose("sendValueFormat", "Text");
        AWAIT(ui.text("schemaNote").contains("readers expect Avro"));
        QCOMPARE(ui.get<QAbstractButton>("send").text(), "Send anyway");
        ui.dismiss();

        ui.click("read");
        ui.rows("records").selectRow(0);
        ui.click("openSchema");
        AWAIT_EQUAL(ui.text("subjectTitle"), topic + "-value");
        AWAIT_EQUAL(ui.column("schemaLinks", "Name"), QStringList(topic));
        ui.click("findUsage");
        // Other tests' topics on these brokers name the same ids, from registries of their own.
        AWAIT_EQUAL_WITHIN(60s,
                           ui.column("schemaLinks", "Detail").value(ui.column("schemaLinks", "Name").indexOf(topic)),
                           "by its name and its records");
    }

    void theFormStartsWithTheNewestRecordsMessage()
    {
        const QString topic = quickTopic(m_cluster, "events", 1);
        m_registry.publish(
            topic + "-value",
            quoted("syntax = 'proto3'; message Created { string id = 1; } message Cancelled { string reason = 1; }"),
            "PROTOBUF");
        mustRun(cliProgram,
                {"produce", "--bootstrap-server", m_brokers.address(), "--schema-registry", m_registry.address(),
                 "--topic", topic, "--value-format", "protobuf", "--value-message", "Cancelled"},
                "{}");
        WindowDriver ui;
        open(ui);
        ui.openTopic(topic);
        ui.click("produce");
        AWAIT(textOf(ui, "sendValue").contains("reason"));
        ui.dismiss();
    }

    void aLostRegistryIsToldOf()
    {
        WindowDriver ui;
        open(ui);
        ui.click("page:Schemas");
        ui.rows("subjects");
        m_registry.stop();
        AWAIT_WITHIN(60s, ui.text("subjectsProblem").contains("cannot be reached"));
        VERIFY_HAS(ui.text("subjectsProblem"), "was read before this error");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(std::chrono::seconds(60))); }
};

QTEST_MAIN(SchemasTest)
#include "schemas_test.moc"
