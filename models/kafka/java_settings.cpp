#include "models/kafka/java_settings.h"

#include "models/net/logins/keytab.h"

namespace topicscope::kafka {
namespace {

using JaasOptions = QList<std::pair<QString, QString>>;

QString jaasLine(const QString& module, const JaasOptions& options)
{
    QString line = module + " required";
    for (auto [name, value] : options) {
        value.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)").replace('\r', R"(\r)");
        line += value.isEmpty() ? "" : QString(R"( %1="%2")").arg(name, value);
    }
    return line + ';';
}

QMap<QString, QString> javaLogin(const Credentials& credentials)
{
    const QString security = "org.apache.kafka.common.security.";
    const QString& mechanism = credentials.saslMechanism;
    if (mechanism == "GSSAPI") {
        const auto& keytab = credentials.keytab;
        const JaasOptions source = keytab ? JaasOptions{{"useKeyTab", "true"},
                                                        {"storeKey", "true"},
                                                        {"keyTab", keytab->path()},
                                                        {"principal", keytab->principal()}}
                                          : JaasOptions{{"useTicketCache", "true"}};
        return {{"sasl.kerberos.service.name",
                 credentials.kerberosService.isEmpty() ? "kafka" : credentials.kerberosService},
                {"sasl.jaas.config", jaasLine("com.sun.security.auth.module.Krb5LoginModule",
                                              source + JaasOptions{{"doNotPrompt", "true"}})}};
    }
    if (mechanism == "OAUTHBEARER") {
        JaasOptions extensions;
        for (const QString& extension : credentials.saslExtensions.split(',', Qt::SkipEmptyParts)) {
            extensions.append({"extension_" + extension.section('=', 0, 0).trimmed(), extension.section('=', 1)});
        }
        // The class is in resources/java.
        return {{"sasl.login.callback.handler.class", "HandedTokens"},
                {"sasl.jaas.config", jaasLine(security + "oauthbearer.OAuthBearerLoginModule", extensions)}};
    }
    return {{"sasl.jaas.config",
             jaasLine(security + (mechanism == "PLAIN" ? "plain.PlainLoginModule" : "scram.ScramLoginModule"),
                      {{"username", credentials.user}, {"password", credentials.password}})}};
}

QMap<QString, QString> javaSettingsOf(const ClientSettings& client)
{
    const Properties& connection = client.properties;
    QMap<QString, QString> settings{{"bootstrap.servers", connection.value("bootstrap.servers")},
                                    {"security.protocol", connection.value("security.protocol", "PLAINTEXT")},
                                    {"enable.metrics.push", "false"}};
    if (connection.contains("sasl.mechanism")) {
        settings.insert("sasl.mechanism", connection["sasl.mechanism"]);
        settings.insert(javaLogin(client.access.credentials));
    }
    if (connection.value("ssl.endpoint.identification.algorithm") == "none") {
        settings.insert("ssl.endpoint.identification.algorithm", "");
    }
    if (connection.contains("ssl.ca.pem")) {
        settings.insert({{"ssl.truststore.type", "PEM"}, {"ssl.truststore.certificates", connection["ssl.ca.pem"]}});
    }
    if (connection.contains("ssl.key.pem")) {
        settings.insert({{"ssl.keystore.type", "PEM"},
                         {"ssl.keystore.key", connection["ssl.key.pem"]},
                         {"ssl.keystore.certificate.chain", connection["ssl.certificate.pem"]}});
    }
    return settings;
}

} // namespace

Result<JavaConnection> javaConnectionOf(const ClientSettings& client, const Metadata& metadata)
{
    JavaConnection connection{.settings = javaSettingsOf(client), .tokens = client.access.credentials.tokens};
    auto endpoints = parseEndpoints(client.properties.value("bootstrap.servers")).value_or(std::vector<Endpoint>());
    for (const Broker& broker : metadata.brokers) {
        endpoints.push_back({broker.host, broker.port});
    }
    bool direct = true;
    for (const Endpoint& named : endpoints) {
        const auto target = client.access.dialer->follow(named);
        if (!target) {
            return Failure(target.error());
        }
        direct &= *target == named;
        connection.routes.insert(named.text(), target->text());
    }
    if (direct) {
        connection.routes.clear();
    }
    return connection;
}

} // namespace topicscope::kafka
