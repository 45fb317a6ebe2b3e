#pragma once

#include "tests/support/brokers.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace topicscope::test {

/// Asks a REST API with curl. `options` are curl's own.
inline QJsonValue askByCurl(const QString& url, const QStringList& options = {})
{
    const QString reply = mustRun("curl", QStringList{"--silent", "--noproxy", "*", url} + options).out;
    return QJsonDocument::fromJson('[' + reply.toUtf8() + ']').array().at(0);
}

/// A real Kafka Connect worker beside a secured sandbox, so it demands TLS and a login.
class ConnectWorker {
public:
    explicit ConnectWorker(const Brokers& brokers)
        : m_url(brokers.launcher({"start-connect"}).out.trimmed()),
          m_security(QFileInfo(brokers.clientConfig("tls")).path())
    {
    }

    [[nodiscard]] const QString& url() const { return m_url; }

    /// Asks without any of our own code.
    QJsonValue ask(const QString& path, const QString& method = "GET", const QJsonObject& body = {}) const
    {
        QStringList options{"--cacert",  m_security + "/ca.pem",
                            "--request", method,
                            "--config",  scratchFile("login", "user=admin:" + contentOf(m_security + "/password"))};
        if (!body.isEmpty()) {
            options << "--json" << QJsonDocument(body).toJson();
        }
        return askByCurl(m_url + path, options);
    }

    /// Such as "RUNNING: FAILED", for the connector and then its tasks.
    [[nodiscard]] QString states(const QString& connector) const
    {
        const QJsonValue status = ask("/connectors/" + QUrl::toPercentEncoding(connector) + "/status");
        QString text = status["connector"]["state"].toString() + ':';
        for (const QJsonValue task : status["tasks"].toArray()) {
            text += ' ' + task["state"].toString();
        }
        return text;
    }

    /// The task fails if the file cannot be opened.
    void addFileSink(const QString& name, const QString& topic, const QString& file) const
    {
        ask("/connectors/" + name + "/config", "PUT",
            {{"connector.class", "FileStreamSink"}, {"topics", topic}, {"file", file}});
    }

private:
    QString m_url;
    QString m_security;
};

} // namespace topicscope::test
