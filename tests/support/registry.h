#pragma once

#include "tests/support/http_stub.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace topicscope::test {

/// Apicurio's registry for this test alone, through its Confluent-compatible API. A failure ends the test program.
class RealRegistry {
public:
    RealRegistry();
    RealRegistry(const RealRegistry&) = delete;
    RealRegistry& operator=(const RealRegistry&) = delete;
    ~RealRegistry() { stop(); }

    [[nodiscard]] const QString& address() const { return m_address; }
    /// Asks without any of our own code. With a body, posts it.
    [[nodiscard]] QJsonValue ask(const QString& path, const QJsonObject& body = {}) const;
    /// Returns the schema's id.
    int publish(const QString& subject, const QByteArray& schema, const QString& type = "AVRO",
                const QJsonArray& references = {}) const;
    void stop();

private:
    QProcess m_process;
    QString m_address;
};

/// A registry that gives fixed replies, for what the real one cannot be made to say.
struct RegistryStub {
    /// By path. An entry with a query comes before one without.
    QMap<QString, QJsonObject> replies;
    /// The statuses of the next requests for a schema.
    QList<int> failures;
    QList<QByteArray> requests;
    HttpStub<> server{[this](const QByteArray& request) { return answer(request); }};

    [[nodiscard]] QString address() const { return "http://" + server.address(); }
    void add(int id, const QByteArray& schema, const QString& type = "AVRO");
    Reply answer(const QByteArray& request);
};

/// Turns single quotes into double ones, since moc misreads raw strings that hold schemas.
inline QByteArray quoted(QByteArray text)
{
    return text.replace('\'', '"');
}

inline const QByteArray orderSchema =
    quoted("{'type':'record','name':'Order','fields':[{'name':'id','type':'string'},{'name':'amount','type':'int'}]}");

} // namespace topicscope::test
